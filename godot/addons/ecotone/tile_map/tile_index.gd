@tool
extends RefCounted
# Describes a TileSet to the library, which chooses tiles by their index.

const TileLayout := preload("tile_layout.gd")
const _EMPTY := Vector4i(-1, -1, -1, -1)

# The source, atlas column, atlas row and alternative for each index. The last entry erases a cell, and
# serves the index -1.
var tiles: Array[Vector4i] = []
var matcher := EcotoneNativeTileMatcher.new()

# The library numbers the terrains of all sets in one list. The key is the set and the terrain.
var _terrain_numbers: Dictionary[Vector2i, int] = {}


func _init(map: EcotoneTileMap, tile_set: TileSet, view: EcotoneSnapshot) -> void:
	var terrains := _number_terrains(tile_set)
	var neighbours := TileLayout.peering_bits(tile_set)
	var has_names := tile_set.has_custom_data_layer_by_name(map.custom_data_layer)
	var descriptions: Array[Dictionary] = []
	var all := list_tiles(tile_set)
	for tile in all:
		var data := all[tile]
		tiles.append(tile)
		descriptions.append({
			"name": str(data.get_custom_data(map.custom_data_layer)) if has_names else "",
			"probability": data.probability,
			"terrain": _number_of(data, data.terrain),
			"peering_bits": _peering_bits_of(data, neighbours),
		})
	tiles.append(_EMPTY)
	var content: String = EcotoneTileMap.Content.find_key(map.content)
	matcher.set_up(view, terrains, descriptions, content.to_lower(), map.cell_class, map.edge_kind)


# Every atlas tile, by its source, atlas column, atlas row and alternative.
static func list_tiles(tile_set: TileSet) -> Dictionary[Vector4i, TileData]:
	var found: Dictionary[Vector4i, TileData] = {}
	for source_index in tile_set.get_source_count():
		var source := tile_set.get_source_id(source_index)
		var atlas := tile_set.get_source(source) as TileSetAtlasSource
		if atlas == null:
			continue
		for index in atlas.get_tiles_count():
			var at := atlas.get_tile_id(index)
			for alternative_index in atlas.get_alternative_tiles_count(at):
				var alternative := atlas.get_alternative_tile_id(at, alternative_index)
				found[Vector4i(source, at.x, at.y, alternative)] = atlas.get_tile_data(at, alternative)
	return found


func _number_terrains(tile_set: TileSet) -> Array[Dictionary]:
	var terrains: Array[Dictionary] = []
	for terrain_set in tile_set.get_terrain_sets_count():
		for terrain in tile_set.get_terrains_count(terrain_set):
			_terrain_numbers[Vector2i(terrain_set, terrain)] = terrains.size()
			terrains.append({
				"name": tile_set.get_terrain_name(terrain_set, terrain),
				"set": terrain_set,
				"mode": tile_set.get_terrain_set_mode(terrain_set),
			})
	return terrains


# A tile may still name a terrain that has been removed.
func _number_of(data: TileData, terrain: int) -> int:
	return _terrain_numbers.get(Vector2i(data.terrain_set, terrain), -1)


func _peering_bits_of(data: TileData, neighbours: Array[TileSet.CellNeighbor]) -> PackedInt32Array:
	var bits := PackedInt32Array()
	if data.terrain_set >= 0:
		for neighbour in neighbours:
			var is_used := data.is_valid_terrain_peering_bit(neighbour)
			bits.append(_number_of(data, data.get_terrain_peering_bit(neighbour)) if is_used else -1)
	return bits
