extends RefCounted
## What each order costs, and where it is allowed. The conditions are formulas over the names of the
## preset `empire`, so the world answers them: for one tile, or for all on the screen at once.

const Tools := preload("../tools.gd")

const PLAYER := 0
## One for each player. None is blue, or its border would look like a river.
const FACTION_COLORS: PackedColorArray = [Color("e0383e"), Color("a35ce8"), Color("ff9d1c"), Color("f25cb4")]
const LAYER := "civilization"
const MOVEMENT := "infantry"

## For each order, the yield that pays for it and the amount. A road costs this much for each step.
const COSTS: Dictionary[String, Array] = {
	"city": ["food", 100], "road": ["production", 3], "farm": ["production", 15],
	"mine": ["production", 20], "buy": ["gold", 12],
}
const FIRST_STOCK: Dictionary[String, int] = {"food": 100, "production": 20, "gold": 15}
## The production that a chopped forest gives.
const TIMBER := 20

const _OURS := "owner(civilization) == %d" % PLAYER
const _UNOWNED := "owner(civilization) < 0"
const _WOODED := "is(feature, forest) or is(feature, jungle)"
const _TO_CITY := "distance_to(is(improvement, city), 4)"
const _WORKABLE := {
	_OURS: "That tile is not yours.",
	"settled_land and is(improvement, none)": "There is no room to build there.",
	"not (%s)" % _WOODED: "Chop the trees first.",
}
# For each order, the formulas that must hold, with what the player is told if one does not.
const _CONDITIONS: Dictionary[String, Dictionary] = {
	"city": {
		"settled_land": "A city cannot stand on water, a mountain or a wonder.",
		_TO_CITY + " >= 4": "That is too near another city.",
		_OURS + " or " + _UNOWNED: "That tile is a rival's.",
	},
	"road": {"dry_land and not mountain": "A road cannot lead there."},
	"chop": {_WOODED: "There is no forest there.", _OURS + " or " + _UNOWNED: "That tile is a rival's."},
	"farm": {"flat and not is(snow)": "A farm needs flat land without snow."},
	"mine": {"hills": "A mine needs hills."},
	"buy": {
		_UNOWNED: "That tile has an owner.",
		"distance_to(%s, 2) == 1" % _OURS: "You can buy only tiles next to your land.",
		_TO_CITY + " < 4": "That is too far from a city.",
	},
}


## Why the land does not allow an order on a tile; empty if it does.
static func explain_refusal(view: EcotoneSnapshot, order: String, cell: Vector2i) -> String:
	var conditions := _conditions_of(order)
	for formula: String in conditions:
		if not view.get_value(formula, cell):
			return conditions[formula]
	return ""


## One formula that holds wherever the land allows an order.
static func where_allowed(order: String) -> String:
	return "(%s)" % ") and (".join(PackedStringArray(_conditions_of(order).keys()))


## Finds the way for a road: as the settler walks, but never over water.
static func make_road_finder(world: EcotoneWorld) -> EcotonePathfinder:
	var movement := Tools.entry(world.get_movements(), MOVEMENT)
	movement["blocked"] = "(%s) or not dry_land" % movement["blocked"]
	return EcotonePathfinder.from_rules(movement)


static func _conditions_of(order: String) -> Dictionary:
	var conditions: Dictionary = _CONDITIONS.get(order, {})
	return conditions.merged(_WORKABLE) if order in ["farm", "mine"] else conditions
