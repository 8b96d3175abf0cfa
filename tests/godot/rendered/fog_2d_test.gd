extends EcotoneTest

const Fixtures := preload("../harness/fixtures.gd")
const COLORS: Array[Color] = [Color.BLUE, Color.RED, Color.WHITE]


func test_each_pixel_has_the_fog_of_the_tile_under_it() -> void:
	var world := Fixtures.add_world(self)
	for shape: String in ["hex", "hex-flat", "square", "isometric"]:
		world.overrides = ["world.grid=" + shape.replace("isometric", "square")]
		var viewport := SubViewport.new()
		viewport.size = Vector2i(320, 240)
		viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		add_child(viewport)
		var paper := ColorRect.new()
		paper.size = viewport.size
		viewport.add_child(paper)
		var layer := _add_layer(viewport, shape)
		var fog := EcotoneFog2D.new()
		fog.player = 1
		fog.unseen_color = COLORS[0]
		fog.explored_color = COLORS[1]
		fog.region = Rect2i(-3, -5, 11, 12)
		layer.add_child(fog)
		for at: Vector2i in [Vector2i(0, 2), Vector2i(3, 4)]:
			world.reveal(1, [{"at": at, "radius": 2}])
			await frames()
			await RenderingServer.frame_post_draw
			_check_pixels(viewport.get_texture().get_image(), world, layer, shape)
		# A listener takes back a step and the fog that came before it.
		var moment := world.snapshot()
		world.reveal(1, [{"at": Vector2i(5, 1), "radius": 2}])
		await RenderingServer.frame_post_draw
		world.changed.connect(world.restore.bind(moment).unbind(1), CONNECT_ONE_SHOT)
		world.step()
		await RenderingServer.frame_post_draw
		_check_pixels(viewport.get_texture().get_image(), world, layer, shape)
		keep_picture(viewport.get_texture().get_image(), "fog_2d_" + shape)
		viewport.free()


func _add_layer(parent: Node, shape: String) -> TileMapLayer:
	var layer := Fixtures.add_layer(parent, "name", ["scrub"], shape.begins_with("hex"))
	layer.tile_set.tile_size = Vector2i(24, 20)
	if shape == "hex-flat":
		layer.tile_set.tile_offset_axis = TileSet.TILE_OFFSET_AXIS_VERTICAL
	elif shape == "isometric":
		layer.tile_set.tile_shape = TileSet.TILE_SHAPE_ISOMETRIC
		layer.tile_set.tile_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN
	layer.position = Vector2(110, 50)
	return layer


func _check_pixels(image: Image, world: EcotoneWorld, layer: TileMapLayer, shape: String) -> void:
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
			var fog := world.get_visibility(1, cell) if Rect2i(-3, 0, 11, 7).has_point(cell) else 2
			counts[fog] += 1
			wrong += int(not image.get_pixel(x, y).is_equal_approx(COLORS[fog]))
	check(wrong == 0 and counts[0] > 300, "%s: %d wrong of %s" % [shape, wrong, counts])
