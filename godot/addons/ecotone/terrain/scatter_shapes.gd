@tool
extends RefCounted
## The built-in meshes of a recipe's scatter shapes. One unit is one cell, and each reaches a little
## below its foot so that it stands on a slope.

const Sculptor := preload("sculptor.gd")
const SHADER := preload("shaders/scatter.gdshader")
const STONE_SHADER := preload("shaders/stone.gdshader")
const BARK := Color("5d4632")
const PLASTER := Color("e6dcc6")
const SUNLIT := Color("d8e070")
## How far the wind bends each shape that has leaves.
const SWAY: Dictionary[String, float] = {"tree": 0.02, "conifer": 0.012, "palm": 0.035, "bush": 0.05}


static func make(shape: String, color: Color) -> ArrayMesh:
	var clay := Sculptor.new()
	var shapes: Dictionary[String, Callable] = {
		"tree": _tree, "conifer": _conifer, "palm": _palm, "dead_tree": _dead_tree, "bush": _bush,
		"cactus": _cactus, "rock": _rock, "mountain": _peak, "house": _house,
	}
	shapes[shape].call(clay, color)
	var material := ShaderMaterial.new()
	material.shader = STONE_SHADER if shape in ["rock", "mountain"] else SHADER
	material.set_shader_parameter(&"sway", SWAY.get(shape, 0.0))
	material.set_shader_parameter(&"leafiness", 1.0 if SWAY.has(shape) else 0.0)
	return clay.finish(material, 0.05)


static func _at(centre: Vector3, size: Vector3 = Vector3.ONE, turn: float = 0.0) -> Transform3D:
	return Transform3D(Basis(Vector3.UP, turn) * Basis.from_scale(size), centre)


static func _around(angle: float, radius: float, height: float) -> Vector3:
	return Vector3(cos(angle) * radius, height, sin(angle) * radius)


static func _foliage(clay: Sculptor, color: Color, centre: Vector3, radius: float, clumps: int) -> void:
	var shade := color.darkened(0.3)
	var light := color.lerp(SUNLIT, 0.3)
	clay.lumpiness = 0.14
	clay.shown = Sculptor.Shown.FAR
	clay.blob(2, 5, _at(centre, Vector3(1.15, 0.9, 1.15) * radius), shade, light)
	clay.shown = Sculptor.Shown.NEAR
	clay.blob(3, 7, _at(centre + Vector3.UP * radius * 0.3, Vector3.ONE * radius * 0.7), shade, light)
	for clump in clumps:
		var offset := _around(TAU * clump / clumps + sin(clump * 5.0) * 0.3, 0.58, cos(clump * 2.6) * 0.2 - 0.15)
		var size := Vector3(1.0, 0.88, 1.0) * radius * (0.52 + 0.07 * sin(clump * 3.3))
		clay.blob(3, 6, _at(centre + offset * radius, size, clump), shade, color.lerp(light, clump % 3 / 2.0))


static func _tree(clay: Sculptor, color: Color) -> void:
	clay.shown = Sculptor.Shown.NEAR
	clay.limb(Vector3(0.0, -0.08, 0.0), Vector3(0.01, 0.3, 0.0), 0.04, 0.022, BARK, 5)
	_foliage(clay, color, Vector3(0.0, 0.36, 0.0), 0.25, 5)


static func _bush(clay: Sculptor, color: Color) -> void:
	_foliage(clay, color, Vector3(0.0, 0.05, 0.0), 0.125, 3)


static func _conifer(clay: Sculptor, color: Color) -> void:
	var shade := color.darkened(0.25)
	var light := color.lerp(SUNLIT, 0.24)
	clay.shown = Sculptor.Shown.FAR
	clay.lathe([Vector2(0.2, 0.08), Vector2(0.0, 0.74)], 5, Transform3D.IDENTITY, shade, light)
	clay.shown = Sculptor.Shown.NEAR
	clay.limb(Vector3(0.0, -0.08, 0.0), Vector3(0.0, 0.2, 0.0), 0.03, 0.022, BARK)
	clay.lumpiness = 0.2
	clay.faceted = true
	for tier in 4:
		var radius := 0.21 - 0.042 * tier
		var at := _at(Vector3(0.0, 0.1 + 0.135 * tier, 0.0), Vector3.ONE, tier * 1.3)
		var outline: PackedVector2Array = [Vector2(radius, 0.0), Vector2(0.0, 0.25)]
		clay.lathe(outline, 7, at, color.lerp(light, 0.25 + 0.25 * tier), shade.lerp(light, tier / 3.0))


static func _palm(clay: Sculptor, color: Color) -> void:
	var bark := BARK.lightened(0.25)
	var top := Vector3(0.09, 0.44, 0.0)
	clay.limb(Vector3(0.0, -0.05, 0.0), Vector3(0.025, 0.22, 0.0), 0.028, 0.019, bark)
	clay.limb(Vector3(0.024, 0.21, 0.0), top, 0.019, 0.014, bark)
	for frond in 9:
		var angle := TAU * frond / 9.0
		var droop := 0.05 * (frond % 2)
		var side := _around(angle + PI / 2.0, 0.042, 0.0)
		var bend := top + _around(angle, 0.13, 0.065 - droop)
		var tip := top + _around(angle, 0.27, -0.03 - droop * 1.6)
		clay.sheet([top, bend + side, bend - side], color.darkened(0.1))
		clay.sheet([bend - side, bend + side, tip], color.lerp(SUNLIT, 0.1 * (frond % 3)))


static func _dead_tree(clay: Sculptor, color: Color) -> void:
	var fork := Vector3(0.015, 0.2, 0.01)
	var wood := color.lightened(0.08)
	clay.limb(Vector3(0.0, -0.05, 0.0), fork, 0.042, 0.022, wood, 5)
	clay.limb(fork, Vector3(-0.03, 0.5, -0.01), 0.022, 0.003, wood)
	for branch in 4:
		var start := fork + Vector3(-0.006, 0.045, -0.003) * (branch - 1)
		var elbow := start + _around(branch * 2.3, 0.11 - 0.012 * branch, 0.07)
		clay.shown = Sculptor.Shown.ALWAYS
		clay.limb(start, elbow, 0.015, 0.009, wood, 3)
		clay.shown = Sculptor.Shown.NEAR
		clay.limb(elbow, elbow + _around(branch * 2.3 + 0.7, 0.04, 0.12), 0.009, 0.002, wood, 3)
		clay.limb(elbow, elbow + _around(branch * 2.3 - 0.5, 0.08, 0.02), 0.007, 0.002, wood, 3)


static func _cactus(clay: Sculptor, color: Color) -> void:
	var stem: PackedVector2Array = [Vector2(0.9, -0.1), Vector2(1.0, 0.85), Vector2(0.65, 0.96), Vector2(0.0, 1.0)]
	clay.lathe(stem, 6, _at(Vector3.ZERO, Vector3(0.04, 0.34, 0.04)), color.darkened(0.2), color.lightened(0.1))
	clay.shown = Sculptor.Shown.NEAR
	for elbow: Vector3 in [Vector3(0.085, 0.13, 0.0), Vector3(-0.08, 0.18, 0.02)]:
		clay.limb(Vector3(0.0, elbow.y - 0.03, 0.0), elbow, 0.024, 0.024, color, 5)
		clay.lathe(stem, 5, _at(elbow, Vector3(0.026, 0.12, 0.026)), color.darkened(0.1), color.lightened(0.1))


static func _rock(clay: Sculptor, color: Color) -> void:
	clay.faceted = true
	clay.lumpiness = 0.22
	clay.blob(3, 6, _at(Vector3(0.0, 0.03, 0.0), Vector3(0.15, 0.105, 0.115)), color.darkened(0.35), color)
	clay.shown = Sculptor.Shown.NEAR
	clay.blob(2, 5, _at(Vector3(0.14, 0.005, 0.1), Vector3(0.07, 0.055, 0.06)), color.darkened(0.3), color)
	clay.blob(2, 5, _at(Vector3(-0.09, 0.0, 0.14), Vector3(0.045, 0.035, 0.05)), color.darkened(0.3), color)


# Ridges run down from a summit, and its foot goes deep, as it stands on steep ground.
static func _peak(clay: Sculptor, color: Color) -> void:
	var noise := FastNoiseLite.new()
	noise.frequency = 2.2
	noise.fractal_octaves = 2
	var shape := func(angle: float, out: float) -> Vector3:
		var flat := Vector2.from_angle(angle) * out
		var spur := 1.0 - absf(sin(angle * 2.5 + 0.7 * sin(angle * 2.0) + out * 0.9))
		var radius := out * (0.58 + 0.36 * spur)
		var height := 0.72 - 0.95 * pow(out, 0.85) + 0.16 * minf(out * 2.5, 1.0) * noise.get_noise_2dv(flat)
		return Vector3(cos(angle) * radius * 1.1, height - 3.6 * maxf(out - 1.0, 0.0), sin(angle) * radius * 0.9)
	clay.faceted = true
	clay.shown = Sculptor.Shown.NEAR
	clay.mound(shape, 8, 25, color, color.lightened(0.22))
	clay.shown = Sculptor.Shown.FAR
	clay.mound(shape, 4, 10, color, color.lightened(0.22))


static func _house(clay: Sculptor, color: Color) -> void:
	_cottage(clay, color, _at(Vector3.ZERO, Vector3(0.14, 0.12, 0.09)))
	clay.shown = Sculptor.Shown.NEAR
	_cottage(clay, color.darkened(0.12), _at(Vector3(0.06, 0.0, 0.1), Vector3(0.085, 0.09, 0.06), PI / 2.0))
	clay.faceted = true
	clay.limb(Vector3(-0.08, 0.15, -0.03), Vector3(-0.08, 0.25, -0.03), 0.02, 0.02, PLASTER.darkened(0.3))
	for x: float in [-0.1, -0.05]:
		for z: float in [-0.091, 0.091]:
			var low := 0.0 if x > -0.07 else 0.05
			var opening: PackedVector3Array = [
				Vector3(x, low, z), Vector3(x + 0.03, low, z), Vector3(x + 0.03, 0.085, z), Vector3(x, 0.085, z)
			]
			clay.sheet(opening, BARK.darkened(0.3))


static func _cottage(clay: Sculptor, roof: Color, at: Transform3D) -> void:
	for end: float in [-1.0, 1.0]:
		var gable: PackedVector3Array = [
			Vector3(end, -0.8, -1), Vector3(end, -0.8, 1), Vector3(end, 1, 1), Vector3(end, 1.75, 0), Vector3(end, 1, -1)
		]
		var wall: PackedVector3Array = [Vector3(-1, -0.8, end), Vector3(1, -0.8, end), Vector3(1, 1, end), Vector3(-1, 1, end)]
		var slope: PackedVector3Array = [
			Vector3(-1.12, 0.86, end * 1.25), Vector3(1.12, 0.86, end * 1.25), Vector3(1.12, 1.8, 0), Vector3(-1.12, 1.8, 0)
		]
		clay.sheet(at * gable, PLASTER)
		clay.sheet(at * wall, PLASTER)
		clay.sheet(at * slope, roof)
