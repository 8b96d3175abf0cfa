extends RefCounted
## What the player can do to the land. A tool that builds or casts is named after its kind of source.

enum Action { WALK, BUILD, CAST, DAM, DIG, REMOVE }

const FACTION_NAMES: PackedStringArray = ["Azure", "Crimson"]
const MOVEMENT := "infantry"
const BUILDABLE := "land and elevation < mountain_level"


static func all() -> Array[Tool]:
	return [
		Tool.new("scout", Action.WALK, "Scout", KEY_1, "ffe9a8",
			"Click to send the scout. It finds a new way when the land changes. F shows its fog."),
		Tool.new("fortress", Action.BUILD, "Fortress", KEY_2, "f2cf63",
			"Claims land for its faction, and farms it."),
		Tool.new("necromancer_tower", Action.BUILD, "Tower", KEY_3, "c58cff",
			"A necromancer rots forest to bog, and grass to wasteland."),
		Tool.new("oasis", Action.BUILD, "Oasis", KEY_4, "5fe0b4",
			"Waters the land. Palms grow where it was desert."),
		Tool.new("frost_well", Action.BUILD, "Frost", KEY_5, "9fdcff",
			"A frost well freezes the land to tundra."),
		Tool.new("upheaval", Action.CAST, "Raise", KEY_6, "dcb98c",
			"Raises a mountain, or an island."),
		Tool.new("sinkhole", Action.CAST, "Sink", KEY_7, "6fb6e8",
			"Lowers the ground, and lets water in."),
		Tool.new("rainstorm", Action.CAST, "Rain", KEY_8, "a9c8f5",
			"Greens the land until it dries again."),
		Tool.new("wildfire", Action.CAST, "Fire", KEY_9, "ff9552",
			"Burns the land. It grows back."),
		Tool.new("dam", Action.DAM, "Dam", KEY_R, "e4dccb",
			"Click a river to dam it. A lake rises, and the river finds a new way."),
		Tool.new("canal", Action.DIG, "Canal", KEY_T, "5fd0f0",
			"Click each end of a canal. Begin at a river, a lake or the sea."),
		Tool.new("remove", Action.REMOVE, "Remove", KEY_X, "ff8f85",
			"Click a building, a dam or a canal to remove it. Its work fades."),
	]


static func named(kind: String) -> Tool:
	return all().filter(func(tool: Tool) -> bool: return tool.kind == kind)[0]


## The entry of that name among a world's biomes, layers or the like; empty if there is none.
static func entry(entries: Array[Dictionary], entry_name: String) -> Dictionary:
	for candidate in entries:
		if candidate["name"] == entry_name:
			return candidate
	return {}


## The cell nearest to [param centre] where a formula holds; the centre itself if none is in reach.
static func nearest(world: EcotoneWorld, formula: String, centre: Vector2i, reach: int) -> Vector2i:
	var region := _around(world, centre, reach)
	return _nearest_in([world.read_values(formula, region)], region, centre)


## As [method nearest], for a formula that holds for some step into the cell.
static func nearest_by_step(world: EcotoneWorld, formula: String, centre: Vector2i, reach: int) -> Vector2i:
	var region := _around(world, centre, reach)
	return _nearest_in(world.read_step_values(formula, region), region, centre)


static func _around(world: EcotoneWorld, centre: Vector2i, reach: int) -> Rect2i:
	var region := Rect2i(centre, Vector2i.ONE).grow(reach)
	return region.intersection(world.get_grid().get_bounds()) if world.get_grid().is_finite() else region


static func _nearest_in(planes: Array, region: Rect2i, centre: Vector2i) -> Vector2i:
	var best := centre
	var least := INF
	for values: PackedFloat32Array in planes:
		for index in values.size():
			@warning_ignore("integer_division")
			var cell := region.position + Vector2i(index % region.size.x, index / region.size.x)
			if values[index] != 0.0 and cell.distance_to(centre) < least:
				best = cell
				least = cell.distance_to(centre)
	return best


class Tool:
	var kind: String
	var action: Action
	var title: String
	var key: Key
	var color: Color
	var hint: String

	func _init(id: String, does: Action, label: String, press: Key, html: String, help: String) -> void:
		kind = id
		action = does
		title = label
		key = press
		color = Color(html)
		hint = help

	## Whether the world's recipe has what this tool needs.
	func fits(world: EcotoneWorld) -> bool:
		var needed: String = {Action.WALK: MOVEMENT, Action.REMOVE: "fortress"}.get(action, kind)
		var offered := world.get_movements() if action == Action.WALK else world.get_source_kinds()
		return offered.any(func(info: Dictionary) -> bool: return info["name"] == needed)
