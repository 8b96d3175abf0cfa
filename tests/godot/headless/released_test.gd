extends EcotoneTest
## The editor saved the files in released/0.1/ with that release. Never save them again.
## The scene has every node class, and each stored property differs from its default somewhere.

const SCENE := "res://tests/released/0.1/scene.tscn"
# What release 0.1 gave for each world after ten ticks.
const STATE_HASHES := {
	"World": "89b2544c55687449",
	"Embedded": "6b073ab80e1d13ca",
	"Duplicated": "c429ec66c9ccb78a",
	"FromResource": "959e2f49b3e07905",
	"Preset": "0656410d0207c6df",
}


func test_every_stored_property_and_connection_comes_back() -> void:
	var scene: PackedScene = load(SCENE)
	var root := scene.instantiate()
	var state := scene.get_state()
	for index in state.get_node_count():
		var node := root.get_node(state.get_node_path(index))
		for property in state.get_node_property_count(index):
			var key := state.get_node_property_name(index, property)
			var stored: Variant = state.get_node_property_value(index, property)
			check_equal(node.get(key), _with_nodes(stored, node), "%s.%s" % [node.name, key])
	check_equal(state.get_connection_count(), 2)
	for index in state.get_connection_count():
		var source := root.get_node(state.get_connection_source(index))
		var target := root.get_node(state.get_connection_target(index))
		var listener := Callable(target, state.get_connection_method(index))
		check(source.is_connected(state.get_connection_signal(index), listener), str(listener))
	root.free()


func test_the_worlds_are_the_same() -> void:
	var scene: PackedScene = load(SCENE)
	var root := scene.instantiate()
	add_child(root)
	await frames(2)
	for world_name: String in STATE_HASHES:
		var world: EcotoneWorld = root.get_node(world_name)
		world.step(10)
		check_equal(world.get_state_hash(), STATE_HASHES[world_name], world_name)


# A scene stores a node as the path to it.
func _with_nodes(stored: Variant, node: Node) -> Variant:
	if stored is NodePath:
		var path: NodePath = stored
		return node.get_node(path)
	if stored is Array:
		var items: Array = stored
		return items.map(_with_nodes.bind(node))
	return stored
