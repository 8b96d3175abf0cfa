extends EcotoneTest


func test_neighbours_equal_a_tile_map_layers() -> void:
	for shape: String in ["hex", "hex-flat", "square"]:
		var grid := EcotoneGrid.create(shape)
		var layer := TileMapLayer.new()
		layer.tile_set = TileSet.new()
		if shape != "square":
			layer.tile_set.tile_shape = TileSet.TILE_SHAPE_HEXAGON
		if shape == "hex-flat":
			layer.tile_set.tile_offset_axis = TileSet.TILE_OFFSET_AXIS_VERTICAL
		for y in range(-5, 6):
			for x in range(-5, 6):
				var cell := Vector2i(x, y)
				check_equal(grid.get_neighbours(cell), layer.get_surrounding_cells(cell), shape)
		layer.free()


func test_cells_convert_to_axial_and_to_positions_and_back() -> void:
	var grid := EcotoneGrid.create("hex")
	var cells := grid.get_range(Vector2i.ZERO, 4)
	check_equal(cells.size(), 61)
	for cell in cells:
		var axial := grid.to_axial(cell)
		check_equal(grid.from_axial(axial), cell)
		check_equal(grid.cell_at(grid.position_of(cell)), cell)
		check_equal(float(EcotoneGrid.axial_length(axial)), grid.get_distance(Vector2i.ZERO, cell))
		check_equal(EcotoneGrid.axial_rotated(axial, 3), -axial)
	check_equal(grid.get_corners(Vector2i.ZERO).size(), 6)


func test_a_wrapped_map_has_one_open_border() -> void:
	var grid := EcotoneGrid.create("square", Vector2i(8, 6), "x")
	check_equal(grid.get_bounds(), Rect2i(0, 0, 8, 6))
	check_equal(grid.wrap_cell(Vector2i(-1, 2)), Vector2i(7, 2))
	check(not grid.has_cell(Vector2i(0, -1)))
	check_equal(grid.get_line(Vector2i(7, 1), Vector2i(0, 1)).size(), 2)


func test_failures_become_errors_and_empty_results() -> void:
	check(EcotoneGrid.create("triangle") == null)
	check_error("hex, hex-flat, square")
	var grid := EcotoneGrid.new()
	var cells: Array[Vector2i] = grid.get_ring(Vector2i.ZERO, 1 << 40)
	check(cells.is_empty())
	check_error("out of range")
	grid.call("get_neighbours", "here")
	check_error("expected Vector2i, but got String")
