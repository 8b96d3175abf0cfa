extends RefCounted
## The buildings and the scout, one unit to a cell. Foundations run below 0, to stand on slopes.

const Kit := preload("kit.gd")
const _STONE := Color("d6cfbf")
const _SHADE := Color("2a2622")
const _SLATE := Color("5d7488")
const _WOOD := Color("6e4a2c")


static func make(kind: String, banner: Color) -> ArrayMesh:
	var kit := Kit.new()
	match kind:
		"fortress":
			_fortress(kit, banner)
		"necromancer_tower":
			_necromancer_tower(kit)
		"oasis":
			_oasis(kit)
		"frost_well":
			_frost_well(kit)
		"dam_wall":
			_dam_wall(kit)
		"dam_post":
			_turret(kit, Vector3(0, -1.6, 0), 0.3, 2.05, _SLATE)
		"sluice":
			_turret(kit, Vector3(0, -1.6, 0), 0.36, 2.3, _SLATE)
		"scout":
			_scout(kit, banner)
	return kit.finish()


static func _fortress(kit: Kit, banner: Color) -> void:
	kit.drum(Vector3(0, -0.8, 0), 1.35, 1.12, 0.92, Color("aaa08a"), 6)
	var wall := func(index: int) -> void:
		kit.block(Vector3(0, 0, 0.87), Vector3(1.0, 0.5, 0.14), _STONE.darkened(0.08))
		for merlon in 4:
			kit.block(Vector3(merlon * 0.17 - 0.255, 0.5, 0.91), Vector3(0.1, 0.09, 0.07), _STONE)
		if index == 5:
			kit.block(Vector3(0, 0, 0.92), Vector3(0.42, 0.66, 0.24), _STONE)
			kit.block(Vector3(0, 0.08, 1.0), Vector3(0.2, 0.3, 0.1), _SHADE)
			kit.block(Vector3(0, 0.43, 1.0), Vector3(0.14, 0.18, 0.1), banner)
	kit.around(6, wall, Vector3.ZERO, 0.5)
	kit.around(6, func(_index: int) -> void: _turret(kit, Vector3(0, -0.6, 1), 0.17, 1.3, banner))
	kit.block(Vector3(0.05, 0, 0.1), Vector3(0.56, 0.85, 0.8), _STONE)
	kit.gable(Vector3(0.05, 0.85, 0.1), Vector3(0.68, 0.38, 0.88), banner.darkened(0.15))
	for x: float in [-0.08, 0.18]:
		kit.block(Vector3(x, 0.55, 0.5), Vector3(0.07, 0.17, 0.02), _SHADE)
	_turret(kit, Vector3(-0.25, 0, -0.25), 0.25, 1.5, banner)
	_turret(kit, Vector3(0.38, 0, -0.3), 0.15, 1.2, banner)
	_flag(kit, Vector3(-0.25, 2.1, -0.25), 0.5, banner)


static func _turret(kit: Kit, foot: Vector3, radius: float, height: float, roof: Color) -> void:
	var top := foot + Vector3.UP * height
	kit.drum(foot, radius * 1.15, radius, height, _STONE)
	kit.drum(top - Vector3.UP * 0.06, radius, radius * 1.22, 0.1, _STONE.darkened(0.15))
	kit.drum(top + Vector3.UP * 0.04, radius * 1.38, 0.0, radius * 2.5, roof.darkened(0.08))
	kit.block(top + Vector3(0, -0.28, radius), Vector3(0.05, 0.14, 0.04), _SHADE)


# One length of it, from 0 to 1 along x.
static func _dam_wall(kit: Kit) -> void:
	kit.block(Vector3(0.5, -2.0, 0), Vector3(1.02, 2.15, 0.5), _STONE)
	for z: float in [-0.26, 0.26]:
		kit.block(Vector3(0.5, 0.1, z), Vector3(1.02, 0.16, 0.1), _STONE.darkened(0.12))
		kit.drum(Vector3(0.5, -2.0, z), 0.85, 0.1, 2.1, _STONE.darkened(0.04), 4)


static func _flag(kit: Kit, foot: Vector3, height: float, color: Color) -> void:
	kit.drum(foot, 0.016, 0.012, height, _WOOD, 5)
	kit.glowing = true
	kit.block(foot + Vector3(0.17, height - 0.22, 0), Vector3(0.32, 0.2, 0.015), color.lightened(0.1))
	kit.glowing = false


static func _necromancer_tower(kit: Kit) -> void:
	var basalt := Color("4d4859")
	var witchlight := Color("8dffa8")
	kit.drum(Vector3(0, -0.8, 0), 1.0, 0.62, 0.98, basalt.darkened(0.15), 6)
	kit.drum(Vector3(0, 0.18, 0), 0.46, 0.3, 0.9, basalt, 6)
	kit.drum(Vector3(0, 1.08, 0), 0.3, 0.39, 0.1, basalt.lightened(0.2), 6)
	kit.drum(Vector3(0, 1.18, 0), 0.29, 0.21, 0.9, basalt, 6)
	kit.drum(Vector3(0, 2.08, 0), 0.21, 0.42, 0.24, basalt.lightened(0.2), 6)
	kit.around(6, func(index: int) -> void:
		kit.lean(Vector3(0, 0, 0.56), 0.2)
		kit.drum(Vector3.ZERO, 0.13, 0.0, 0.75 + 0.3 * (index % 2), basalt.darkened(0.1), 4))
	kit.around(6, func(_index: int) -> void:
		kit.lean(Vector3(0, 2.28, 0.34), 0.12)
		kit.drum(Vector3.ZERO, 0.08, 0.0, 0.6, Color("d9d2bd"), 4))
	kit.glowing = true
	kit.ball(Vector3(0, 2.48, 0), 0.19, witchlight)
	var windows := func(_index: int) -> void:
		kit.block(Vector3(0, 0.62, 0.3), Vector3(0.07, 0.24, 0.06), witchlight)
		kit.block(Vector3(0, 1.62, 0.2), Vector3(0.06, 0.24, 0.05), witchlight)
	kit.around(6, windows, Vector3.ZERO, 0.5)


static func _oasis(kit: Kit) -> void:
	var sandstone := Color("ecd9ae")
	kit.drum(Vector3(0, -0.8, 0), 0.95, 0.78, 0.9, sandstone.darkened(0.1), 8)
	kit.drum(Vector3(0, 0.1, 0), 0.64, 0.64, 0.08, sandstone, 8)
	kit.around(8, func(_index: int) -> void:
		kit.drum(Vector3(0, 0.18, 0.5), 0.055, 0.045, 0.6, sandstone.lightened(0.3), 6))
	kit.drum(Vector3(0, 0.78, 0), 0.56, 0.62, 0.12, sandstone, 8)
	kit.ball(Vector3(0, 0.56, 0), 0.45, Color("2fa9a6"))
	kit.drum(Vector3(0, 1.42, 0), 0.06, 0.0, 0.34, Color("f2c94c"), 6)
	kit.glowing = true
	kit.drum(Vector3(0, 0.18, 0), 0.42, 0.42, 0.02, Color("6fdcea"), 8)


static func _frost_well(kit: Kit) -> void:
	var slate := Color("75849a")
	kit.drum(Vector3(0, -0.8, 0), 1.0, 0.8, 0.88, Color("c5d5e2"), 8)
	kit.around(10, func(index: int) -> void:
		kit.block(Vector3(0, 0, 0.44), Vector3(0.3, 0.34, 0.14), slate.lightened(0.1 * (index % 2))))
	kit.around(5, func(index: int) -> void:
		kit.lean(Vector3(0, 0, 0.72), -0.1)
		var height := 0.7 + 0.12 * (index % 3)
		kit.drum(Vector3.ZERO, 0.14, 0.09, height, slate.darkened(0.15), 4)
		kit.drum(Vector3.UP * height, 0.1, 0.0, 0.1, Color.WHITE, 4))
	kit.glowing = true
	kit.drum(Vector3(0, 0.1, 0), 0.4, 0.4, 0.16, Color("3f9fe8"))
	_crystal(kit, 0.2, 1.75, Color("a6e6ff"))
	kit.around(5, func(index: int) -> void:
		kit.lean(Vector3(0, 0.1, 0.12), 0.36)
		_crystal(kit, 0.11, 0.8 + 0.25 * (index % 2), Color("6cc4fa")))


static func _crystal(kit: Kit, radius: float, height: float, color: Color) -> void:
	kit.drum(Vector3.ZERO, radius * 0.5, radius, height * 0.75, color, 5)
	kit.drum(Vector3.UP * height * 0.75, radius, 0.0, height * 0.25, color.lightened(0.5), 5)


# A rider, facing -z.
static func _scout(kit: Kit, banner: Color) -> void:
	var horse := Color("f0e9dc")
	for x: float in [-0.08, 0.08]:
		for z: float in [-0.22, 0.22]:
			kit.drum(Vector3(x, 0, z), 0.03, 0.055, 0.36, horse, 5)
	kit.block(Vector3(0, 0.32, 0), Vector3(0.22, 0.22, 0.6), horse)
	kit.block(Vector3(0, 0.3, 0.02), Vector3(0.26, 0.26, 0.3), banner)
	kit.drum(Vector3(0, 0.54, 0.04), 0.15, 0.08, 0.34, banner.darkened(0.15), 6)
	kit.ball(Vector3(0, 0.86, 0.03), 0.08, Color("e8b98f"))
	kit.drum(Vector3(0, 0.96, 0.03), 0.095, 0.0, 0.15, Color("cfd6dd"), 6)
	_flag(kit, Vector3(0.17, 0.4, -0.05), 1.1, banner)
	kit.lean(Vector3(0, 0.44, -0.22), -0.5)
	kit.drum(Vector3.ZERO, 0.11, 0.07, 0.36, horse, 6)
	kit.lean(Vector3(0, 0.33, 0.04), -1.5)
	kit.drum(Vector3.ZERO, 0.075, 0.045, 0.26, horse, 6)
	kit.frame = Transform3D.IDENTITY
	kit.lean(Vector3(0, 0.52, 0.29), 2.6)
	kit.drum(Vector3.ZERO, 0.03, 0.05, 0.3, _WOOD, 5)
	# A pointer overhead, which shows above trees.
	kit.frame = Transform3D.IDENTITY
	kit.glowing = true
	kit.drum(Vector3(0, 1.6, 0), 0.0, 0.17, 0.34, Color("fff2b8"), 4)
