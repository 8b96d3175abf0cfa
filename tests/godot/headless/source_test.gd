extends EcotoneTest

const Fixtures := preload("../harness/fixtures.gd")
const HOME := Fixtures.HOME

var _world: EcotoneWorld


func _ready() -> void:
	_world = Fixtures.add_world(self)


func test_a_source_joins_follows_and_leaves_with_its_parent() -> void:
	var keep := _add_keep("Keep", HOME)
	_world.step(4)
	check_equal(_world.get_biome(HOME), "farmland")
	keep.position = _position_of(Vector2i(100, 7))
	(keep.get_child(0) as EcotoneSource3D).faction = 1
	_world.step(0)
	var source := _world.get_sources()[0]
	check_equal([source["id"], source["at"], source["owner"]], ["../Keep/Source", Vector2i(4, 7), 1])
	keep.free()
	_world.step(0)
	check_equal(_world.get_sources().size(), 0)


func test_off_the_map_a_source_does_nothing() -> void:
	var keep := _add_keep("Keep", HOME)
	for row: int in [20, -3, -4, 5]:
		keep.position = _position_of(Vector2i(9, row))
		_world.step(0)
		check_equal(_world.get_sources().size(), 1 if row >= 0 else 0)


func test_many_sources_are_followed_while_the_world_ticks() -> void:
	var keeps: Array[Node3D] = []
	for index in 600:
		keeps.append(_add_keep("Keep%d" % index, HOME))
	_world.ticks_per_second = 60.0
	await _world.ticked
	for keep in keeps:
		keep.position = _position_of(Vector2i(60, 30))
	await until(func() -> bool: return _world.get_sources_near(Vector2i(60, 30), 0).size() == 600)


func test_after_a_load_a_source_finds_itself() -> void:
	var keep := _add_keep("Keep", HOME)
	_world.step(3)
	var save := _world.save_to_bytes()
	var saved := _world.get_state_hash()
	_world.step(5)
	_world.load_from_bytes(save)
	check_equal(_world.get_state_hash(), saved, "the node was there already")

	keep.free()
	_world.load_from_bytes(save)
	keep = _add_keep("Keep", HOME)
	check_equal(_world.get_state_hash(), saved, "the node came afterwards")
	keep.position = _position_of(Vector2i(3, 3))
	_world.step()
	check_equal(_world.get_sources().map(_cell_of), [Vector2i(3, 3)])


func test_a_node_may_take_the_id_of_one_that_is_being_freed() -> void:
	var old := _add_keep("Old", HOME, "keep")
	_world.step()
	old.queue_free()
	_add_keep("New", Vector2i(3, 3), "keep")
	_world.step()
	await frames(2)
	_world.step()
	check_equal(_world.get_sources().map(_cell_of), [Vector2i(3, 3)])


func test_mistakes_are_reported_once_with_the_node() -> void:
	_add_keep("First", HOME, "keep")
	var second: EcotoneSource3D = _add_keep("Second", HOME, "keep").get_child(0)
	_world.step(0)
	_world.step(0)
	check_error("First/Source has the id 'keep' already")
	second.id = "other"
	second.kind = "castle"
	_world.step(0)
	check_error("Second/Source")
	second.kind = "fortress"
	_world.step(0)
	check_equal(_world.get_sources().size(), 2)


func test_a_source_lies_along_a_path() -> void:
	var path := _add_road(Vector2i(10, 10), Vector2i(40, 10)).route
	_world.step(4)
	check_equal(_world.read_biomes(Fixtures.MAP).count(0), 31)
	path.curve.add_point(_position_of(Vector2i(45, 10)))
	_world.step(4)
	check_equal(_world.read_biomes(Fixtures.MAP).count(0), 36)
	path.position.x += 2.0
	_world.step(4)
	check_equal(_world.get_biome(Vector2i(47, 10)), "farmland")
	path.free()
	_world.step(0)
	check_equal(_world.get_sources().map(_cell_of), [HOME])


func test_a_route_follows_its_path_out_of_the_tree_and_to_another_curve() -> void:
	var source := _add_road(Vector2i(10, 10), Vector2i(20, 10))
	var path := source.route
	var old_curve := path.curve
	_world.step(0)
	remove_child(path)
	_world.step(0)
	check_equal(_world.get_source(source.get_source_id()).get("at"), HOME)
	path.curve = Curve3D.new()
	path.curve.add_point(_position_of(Vector2i(3, 4)))
	path.curve.add_point(_position_of(Vector2i(8, 4)))
	add_child(path)
	_world.step(0)
	check_equal(_world.get_source(source.get_source_id()).get("along"), [Vector2i(3, 4), Vector2i(8, 4)])
	check_equal(old_curve.changed.get_connections(), [])


# Each class has to declare them itself.
func test_2d_and_3d_sources_have_the_same_properties() -> void:
	var lists: Array[String] = []
	for source: Node in [EcotoneSource2D.new(), EcotoneSource3D.new()]:
		var script: Script = source.get_script()
		var exported := script.get_script_property_list().filter(
			func(property: Dictionary) -> bool: return property["usage"] & PROPERTY_USAGE_EDITOR != 0
		)
		var defaults := exported.map(
			func(property: Dictionary) -> Variant: return source.get(str(property["name"]))
		)
		check_equal(defaults, ["fortress", -1, 1.0, -1.0, null, "", null])
		lists.append(str(exported).replace("Path2D", "Path3D"))
		source.free()
	check_equal(lists[0], lists[1])


func test_a_route_goes_the_paths_way_round_a_wrap_and_up_to_a_border() -> void:
	var source := _add_road(Vector2i(10, 10), Vector2i(80, 10))
	for last: int in [80, 59, 105]:
		source.route.curve.set_point_position(1, _position_of(Vector2i(last, 10)))
		_world.step(4)
		check_equal(_world.read_biomes(Fixtures.MAP).count(0), last - 9)
	_world.overrides = ["world.grid=square", "world.wrap=none"]
	source.route.curve.set_point_position(0, Vector3(10, 0, -70))
	source.route.curve.set_point_position(1, Vector3(10, 0, 61))
	_world.step(4)
	check_equal(_world.read_biomes(Fixtures.MAP).count(0), Fixtures.MAP.size.y)


func test_sources_keep_their_cells_as_the_scene_moves_and_when_the_terrain_goes() -> void:
	var scene := Node3D.new()
	add_child(scene)
	var terrain := _add_terrain(scene)
	var keep := _add_keep("Keep", HOME)
	keep.reparent(scene)
	keep.global_position = terrain.position_of(HOME)
	_world.step(0)
	scene.transform = Transform3D(Basis(Vector3.UP, 1.0), Vector3(300, 5, -70))
	await frames(2)
	check_equal(_world.snapshot().get_queued_events().size(), 0, "nothing is placed anew")
	terrain.free()
	_world.step(0)
	check_equal(_world.get_sources().map(_cell_of), [HOME])


func test_a_route_follows_a_map_that_moves_under_it() -> void:
	var terrain := _add_terrain(self)
	terrain.centered = false
	_add_road(Vector2i(10, 10), Vector2i(20, 10))
	_world.step(0)
	terrain.position.x = 4.0
	_world.step(0)
	check_equal(_world.get_sources()[0]["along"], [Vector2i(6, 10), Vector2i(16, 10)])


func test_a_node_that_is_named_after_it_was_added_finds_itself() -> void:
	var keep := _add_keep("Unnamed", HOME)
	_world.step()
	keep.name = "Keep"
	var save := _world.save_to_bytes()
	keep.free()
	_world.load_from_bytes(save)
	_add_keep("Keep", HOME)
	_world.step()
	check_equal(_world.get_sources().size(), 1)


func test_nodes_without_names_find_themselves_by_their_cells() -> void:
	var cells: Array[Vector2i] = [HOME, HOME, Vector2i(3, 3), Vector2i(50, 7)]
	var keeps := cells.map(func(cell: Vector2i) -> Node3D: return _add_keep("Keep", cell))
	_world.step(2)
	var save := _world.save_to_bytes()
	var saved := _world.get_state_hash()
	for keep: Node3D in keeps:
		keep.free()
	_world.load_from_bytes(save)
	keeps = cells.map(func(cell: Vector2i) -> Node3D: return _add_keep("Keep", cell))
	check_equal(_world.get_state_hash(), saved)
	_add_keep("Keep", HOME)
	_world.step()
	check_equal(_world.get_sources().size(), 5, "a newcomer takes nobody's source")
	for keep: Node3D in keeps:
		keep.free()
	_world.step()
	check_equal(_world.get_sources().size(), 1)


func test_a_world_beside_a_source_is_nearer_than_one_in_another_branch() -> void:
	var minimap := Node.new()
	add_child(minimap)
	move_child(minimap, 0)
	Fixtures.add_world(minimap)
	check_equal(EcotoneWorld.find(_add_keep("Keep", HOME)), _world)


func test_a_source_in_2d_stands_on_its_tile() -> void:
	var layer := Fixtures.add_layer(self, "name", ["scrub"])
	layer.position = Vector2(300, -70)
	layer.scale = Vector2(2, 2)
	var map := EcotoneTileMap.new()
	layer.add_child(map)
	var source := EcotoneSource2D.new()
	add_child(source)
	source.global_position = layer.to_global(layer.map_to_local(Vector2i(7, 9)))
	_world.step(0)
	check_equal(_world.get_sources().map(_cell_of), [Vector2i(7, 9)])
	source.route = Path2D.new()
	source.route.curve = Curve2D.new()
	source.route.curve.add_point(map.position_of(Vector2i(2, 3)))
	source.route.curve.add_point(map.position_of(HOME))
	add_child(source.route)
	_world.step(0)
	check_equal(_world.get_source(source.get_source_id())["along"], [Vector2i(2, 3), HOME])


func test_a_source_joins_the_world_of_its_own_scene() -> void:
	var scene := Node.new()
	var source := EcotoneSource3D.new()
	scene.add_child(source)
	var later_sibling := Fixtures.add_world(scene)
	add_child(scene)
	check(later_sibling.has_source(source.get_source_id()))
	check(not _world.has_source(source.get_source_id()))


func test_a_source_finds_a_terrains_own_world_and_the_one_that_replaces_it() -> void:
	_world.free()
	var source := EcotoneSource3D.new()
	source.id = "keep"
	add_child(source)
	var terrain := _add_terrain(self)
	terrain.cell_size = 2.0
	await frames(3)
	check(terrain.get_world().has_source("keep"))
	_world = Fixtures.add_world(self)
	await frames(3)
	source.global_position = terrain.position_of(HOME)
	_world.step(0)
	check_equal(_world.get_sources().map(_cell_of), [HOME])


func test_a_source_without_a_world_says_so() -> void:
	add_child(EcotoneSource3D.new())
	_world.free()
	await get_tree().create_timer(0.5).timeout
	check_error("There is no EcotoneWorld")


func test_a_position_that_has_no_cell_is_reported_once_and_places_nothing() -> void:
	_world.overrides = ["world.wrap=xy"]
	var keep := _add_keep("Keep", HOME)
	var map := EcotoneTileMap.new()
	Fixtures.add_layer(self, "name", ["scrub"]).add_child(map)
	var flat := EcotoneSource2D.new()
	add_child(flat)
	for with_terrain: bool in [false, true]:
		if with_terrain:
			_add_terrain(self).centered = false
		for bad: float in [NAN, INF, -1e30, 5e9]:
			keep.position = _position_of(HOME)
			flat.position = map.position_of(HOME)
			_world.step()
			check_equal(_world.get_sources().map(_cell_of), [HOME, HOME])
			keep.position.x = bad
			_world.step()
			_world.step()
			check_error("Keep/Source: Its position or route is NaN, infinite or too far out")
			flat.position.y = bad
			_world.step()
			_world.step()
			check_error("NaN, infinite or too far out")
			check_equal(_world.get_sources().size(), 0)


func test_a_position_past_the_last_cell_of_a_tiny_terrain_is_reported() -> void:
	_add_terrain(self).cell_size = 0.01
	_add_keep("Keep", HOME).position.x = 1e8
	_world.step()
	check_error("too far out")
	check_equal(_world.get_sources().size(), 0)


func test_a_route_with_a_point_that_has_no_cell_is_reported_once() -> void:
	var path := _add_road(Vector2i(10, 10), Vector2i(40, 10)).route
	path.curve.set_point_position(1, Vector3(NAN, 0, 0))
	_world.step()
	_world.step()
	check_error("Road/Source: Its position or route is NaN")
	check_equal(_world.get_sources().size(), 0)
	path.curve.set_point_position(1, _position_of(Vector2i(40, 10)))
	_world.step()
	check_equal(_world.get_sources().size(), 1)
	path.position.x = INF
	_world.step()
	check_error("Road/Source: Its position or route is NaN")
	check_equal(_world.get_sources().size(), 0)


func test_a_route_from_far_away_crosses_the_whole_map() -> void:
	_world.overrides = ["world.grid=square", "world.wrap=none"]
	var curve := _add_road(Vector2i(-3000000, 10), Vector2i(100000000, 10)).route.curve
	_world.step(4)
	check_equal(_world.read_biomes(Fixtures.MAP).count(0), Fixtures.MAP.size.x)
	_world.overrides = ["world.grid=square"]
	curve.set_point_position(0, Vector3(0, 0, 10))
	curve.set_point_position(1, Vector3(4 * Fixtures.MAP.size.x + 8, 0, 10))
	_world.step(4)
	check_equal(_world.read_biomes(Fixtures.MAP).count(0), Fixtures.MAP.size.x, "it goes round the wrap")
	curve.set_point_position(1, Vector3(100000, 0, 10))
	_world.step()
	check_error("the route is past the limit")


func test_no_call_turns_a_bad_position_into_a_cell() -> void:
	_world.overrides = ["world.wrap=xy"]
	var map := EcotoneTileMap.new()
	Fixtures.add_layer(self, "name", ["scrub"]).add_child(map)
	var terrain := _add_terrain(self)
	for bad: float in [NAN, INF, 1e30]:
		check_equal(map.cell_at(Vector2(bad, 0)), Vector2i.MIN)
		check_error("no cell lies at the position")
		check_equal(terrain.cell_at(Vector3(bad, 0, 0)), Vector2i.MIN)
		check_error("no cell lies at the position")
		check_equal(terrain.surface_at(Vector3(bad, 0, 0)), {})
		check(not _world.queue_event({"add": "fortress", "at": Vector2(0, bad)}))
		check_error("NaN, infinite or too large")
		check_equal(_world.add_route("fortress", [HOME, Vector2(bad, 0)]), "")
		check_error("NaN, infinite or too large")


func _add_keep(keep_name: String, cell: Vector2i, id: String = "") -> Node3D:
	var keep := Node3D.new()
	keep.name = keep_name
	var source := EcotoneSource3D.new()
	source.name = "Source"
	source.id = id
	keep.add_child(source)
	add_child(keep)
	keep.position = _position_of(cell)
	return keep


func _add_road(from: Vector2i, to: Vector2i) -> EcotoneSource3D:
	var source: EcotoneSource3D = _add_keep("Road", HOME).get_child(0)
	source.radius = 0
	source.route = Path3D.new()
	source.route.curve = Curve3D.new()
	source.route.curve.add_point(_position_of(from))
	source.route.curve.add_point(_position_of(to))
	add_child(source.route)
	return source


func _add_terrain(parent: Node) -> EcotoneTerrain3D:
	var terrain := EcotoneTerrain3D.new()
	terrain.view_distance = 0
	terrain.collision_distance = 0
	parent.add_child(terrain)
	return terrain


func _position_of(cell: Vector2i) -> Vector3:
	var point := _world.get_grid().position_of(cell)
	return Vector3(point.x, 0.0, point.y)


func _cell_of(source: Dictionary) -> Vector2i:
	return source["at"]
