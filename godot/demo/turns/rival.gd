extends RefCounted
## A computer player. It founds cities on the best land near its capital, and joins them by road.

const Rules := preload("rules.gd")
const Cities := preload("cities.gd")
const _REACH := 8.0
const _SCORE := "fresh_water + shore + is(grassland) + is(plains)"


## [param taken] is a cell that it must leave free.
static func expand(world: EcotoneWorld, faction: int, capital: Vector2i, taken: Vector2i) -> void:
	var where := Rules.where_allowed("city") + " and owner(%s) < 0" % Rules.LAYER
	for site in world.get_best_cells(_SCORE, capital, _REACH, {"where": where, "taken": [taken]}):
		var route := Rules.make_road_finder(world).find_path(world.get_view(), capital, site)
		if route:
			world.lay_edges("road", route)
		Cities.found(world, faction, site)
