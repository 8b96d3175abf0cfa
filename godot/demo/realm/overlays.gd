extends Node
## Ties the overlay switches to the terrain, and offers only those that the recipe has data for.

const Tools := preload("../tools.gd")
const Buildings := preload("buildings.gd")
const Hud := preload("hud.gd")
const _TERRITORY := "civilization"
# For recipes that have no layers.
const _FIELDS: PackedStringArray = ["elevation", "temperature", "moisture"]

@export var world: EcotoneWorld
@export var terrain: EcotoneTerrain3D
@export var buildings: Buildings
@export var hud: Hud

var _heat_maps := PackedStringArray([""])


func _ready() -> void:
	hud.borders.button_pressed = true
	for button: Button in [hud.grid, hud.borders, hud.fog]:
		button.toggled.connect(_apply.unbind(1))
	hud.heat_maps.item_selected.connect(_apply.unbind(1))
	world.fog_changed.connect(_hide_out_of_sight.unbind(1))


## Call this before the world is replaced: the next recipe may lack these names.
func suspend() -> void:
	terrain.heat_map = ""
	terrain.territory_layer = ""


func fit() -> void:
	var chosen := _heat_maps[maxi(hud.heat_maps.selected, 0)]
	_heat_maps = [""]
	for layer in world.get_layers():
		_heat_maps.append(str(layer["name"]))
	for field in _FIELDS if _heat_maps.size() == 1 else PackedStringArray():
		if field in world.get_field_names():
			_heat_maps.append(field)
	hud.heat_maps.clear()
	for value in _heat_maps:
		hud.heat_maps.add_item(value.capitalize() if value else "None")
	hud.heat_maps.select(maxi(_heat_maps.find(chosen), 0))
	hud.borders.disabled = _TERRITORY not in _heat_maps
	hud.fog.disabled = not Tools.named("scout").fits(world)
	_apply()


func _apply() -> void:
	terrain.show_grid = hud.grid.button_pressed
	terrain.territory_layer = _TERRITORY if _is_on(hud.borders) else ""
	terrain.fog_player = 0 if _is_on(hud.fog) else -1
	terrain.heat_map = _heat_maps[hud.heat_maps.selected]
	if terrain.heat_map:
		terrain.heat_range = _range_of(terrain.heat_map)
	_hide_out_of_sight()


func _hide_out_of_sight() -> void:
	for building in buildings.get_all():
		building.visible = terrain.fog_player < 0 or world.get_visibility(0, building.cell) == EcotoneWorld.Visibility.VISIBLE


# A layer states its range. A field's is taken from the land in sight.
func _range_of(value: String) -> Vector2:
	var layer := Tools.entry(world.get_layers(), value)
	if layer:
		var low: float = layer["min"]
		var high: float = layer["max"]
		return Vector2(low, high)
	var grid := world.get_grid()
	var around := Rect2i(terrain.cell_at(terrain.focus.position), Vector2i.ONE).grow(96)
	var values := world.read_values(value, grid.get_bounds() if grid.is_finite() else around)
	values.sort()
	return Vector2(values[0], maxf(values[-1], values[0] + 0.01))


static func _is_on(button: Button) -> bool:
	return button.button_pressed and not button.disabled
