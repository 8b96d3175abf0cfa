@tool
extends RefCounted
## Finds the terrain or the tile map that shows a world, and reads its fog and borders.

const _OVERLAYS: Array[String] = ["territory_layer", "owner_colors", "fog_player", "show_live_land", "fog_color"]


## The node, if it is a terrain or a tile map; else null.
static func as_terrain(node: Variant) -> Node:
	if is_instance_valid(node) and (node is EcotoneTerrain3D or node is EcotoneTerrain2D or node is EcotoneTileMap):
		return node
	return null


## One that is visible comes before one that is hidden, and then a terrain before a tile map.
static func find(tree: SceneTree, world: EcotoneWorld) -> Node:
	var hidden: Node = null
	for group: StringName in [EcotoneTerrain3D._GROUP, EcotoneTerrain2D._GROUP, EcotoneTileMap._GROUP]:
		for node in tree.get_nodes_in_group(group):
			var drawn: Variant = (node as EcotoneTileMap)._layer if node is EcotoneTileMap else node
			if not is_instance_valid(drawn) or node.call(&"get_world") != world:
				continue
			var item: Node = drawn
			if item.call(&"is_visible_in_tree"):
				return node
			hidden = node if hidden == null else hidden
	return hidden


## As options of [method EcotoneWorldView.make_image].
static func overlays_of(terrain: Node) -> Dictionary:
	if terrain is EcotoneTileMap:
		return _fog_of(terrain as EcotoneTileMap)
	var overlays := {}
	for property in _OVERLAYS:
		overlays[property] = terrain.get(property)
	if terrain is EcotoneTerrain2D:
		overlays.merge((terrain as EcotoneTerrain2D)._get_fog_settings(), true)
	return overlays


static func _fog_of(map: EcotoneTileMap) -> Dictionary:
	if not is_instance_valid(map._layer) or Engine.is_editor_hint():
		return {}
	var fog := map._find_fog()
	if fog == null or not fog.visible:
		return {}
	return {"fog_player": fog.player, "show_live_land": fog.show_live_land, "fog_color": fog.unseen_color}
