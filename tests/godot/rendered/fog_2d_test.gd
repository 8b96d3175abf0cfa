extends EcotoneTest

const Fixtures := preload("../harness/fixtures.gd")
const COLORS: Array[Color] = [Color.BLUE, Color.RED, Color.WHITE]


func test_each_pixel_has_the_fog_of_the_tile_under_it() -> void:
	RenderingServer.render_loop_enabled = false
	var world := Fixtures.add_world(self)
	var viewport := SubViewport.new()
	viewport.size = Vector2i(320, 240)
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	viewport.disable_3d = true
	add_child(viewport)
	var paper := ColorRect.new()
	paper.size = viewport.size
	viewport.add_child(paper)
	var layer := Fixtures.add_layer(viewport, "name", ["none"])
	layer.tile_set.tile_size = Vector2i(24, 20)
	layer.position = Vector2(110, 90)
	var map := EcotoneTileMap.new()
	map.region = Rect2i(-3, -5, 11, 12)
	layer.add_child(map)
	var fog := EcotoneFog2D.new()
	fog.player = 1
	fog.unseen_color = COLORS[0]
	fog.explored_color = COLORS[1]
	fog.region = map.region
	layer.add_child(fog)
	for layout in Fixtures.tile_layouts():
		world.overrides = ["world.grid=%s" % layout["grid"]]
		Fixtures.set_layout(layer.tile_set, layout)
		for at: Vector2i in [Vector2i(0, 2), Vector2i(3, 4)]:
			world.reveal(1, [{"at": at, "radius": 2}])
			await frames()
			RenderingServer.force_draw(false)
		_check_pixels(viewport.get_texture().get_image(), world, map, Rect2i(-3, 0, 11, 7), str(layout))
	keep_picture(viewport.get_texture().get_image(), "fog_2d")

	# A listener takes back a step and the fog that came before it.
	var moment := world.snapshot()
	world.reveal(1, [{"at": Vector2i(5, 1), "radius": 2}])
	await frames()
	world.changed.connect(world.restore.bind(moment).unbind(1), CONNECT_ONE_SHOT)
	world.step()
	await frames()
	RenderingServer.force_draw(false)
	_check_pixels(viewport.get_texture().get_image(), world, map, Rect2i(-3, 0, 11, 7), "restored")

	# An infinite world has fog where it has tiles.
	world.overrides = ["world.size=infinite", "world.wrap=none"]
	Fixtures.set_layout(layer.tile_set, {"shape": TileSet.TILE_SHAPE_HEXAGON, "axis": 0, "layout": 5})
	fog.region = Rect2i()
	await frames(2)
	RenderingServer.force_draw(false)
	_check_pixels(viewport.get_texture().get_image(), world, map, map.region, "infinite")
	RenderingServer.render_loop_enabled = true


func _check_pixels(image: Image, world: EcotoneWorld, map: EcotoneTileMap, area: Rect2i, what: String) -> void:
	var layer: TileMapLayer = map.get_parent()
	var wrong := 0
	var counts: Array[int] = [0, 0, 0]
	for y in range(0, 240, 3):
		for x in range(0, 320, 3):
			var point := layer.to_local(Vector2(x + 0.5, y + 0.5))
			var cell := layer.local_to_map(point)
			var on_an_edge := false
			for aside: Vector2 in [Vector2.UP, Vector2.DOWN, Vector2.LEFT, Vector2.RIGHT]:
				on_an_edge = on_an_edge or layer.local_to_map(point + 0.5 * aside) != cell
			if on_an_edge:
				continue
			var ours := map.from_layer_cell(cell)
			var fog := world.get_visibility(1, ours) if area.has_point(ours) else 2
			counts[fog] += 1
			wrong += int(not image.get_pixel(x, y).is_equal_approx(COLORS[fog]))
	check(wrong == 0 and counts[0] > 300, "%s: %d wrong of %s" % [what, wrong, counts])
