extends EcotoneTest
## Nothing that a script does may crash the engine.

const Fixtures := preload("../harness/fixtures.gd")
const HOME := Fixtures.HOME
const LOWEST := -2147483648
const HIGHEST := 2147483647
const NATIVE_CLASSES: Array[String] = [
	"EcotoneGrid", "EcotoneSnapshot", "EcotoneChanges", "EcotoneNativeRecipe", "EcotoneNativeWorld"
]
const CALLS_A_METHOD := 40

var _random := RandomNumberGenerator.new()
var _values: Dictionary[int, Array] = {}


func test_bad_arguments_to_native_methods() -> void:
	var world := Fixtures.add_world(self)
	var made: Array[Object] = [
		world.get_grid(),
		world.snapshot(),
		world.step(),
		EcotoneNativeRecipe.compile(world.get_recipe_text(), "", [], null),
		EcotoneNativeWorld.from_snapshot(world.snapshot()),
	]
	_choose_values(made)
	var calls := 0
	for index in NATIVE_CLASSES.size():
		var empty: Object = ClassDB.instantiate(NATIVE_CLASSES[index])
		for method in ClassDB.class_get_method_list(NATIVE_CLASSES[index], true):
			calls += _call_badly(made[index], method, true) + _call_badly(empty, method, true)
	check(calls > 2000, "%d calls" % calls)
	check(error_log.take().size() > 1000, "errors are logged")
	check_equal(world.get_tick(), 1)


func test_bad_arguments_to_a_worlds_methods() -> void:
	var world := Fixtures.add_world(self)
	var without_recipe := EcotoneWorld.new()
	without_recipe.preset = "none"
	add_child(without_recipe)
	check_error("none")
	_choose_values([world.snapshot()])
	var script: Script = world.get_script()
	for method in script.get_script_method_list():
		var method_name: String = method["name"]
		if method_name[0] not in "_@" and method_name != "from_snapshot":
			_call_badly(world, method, false)
			_call_badly(without_recipe, method, false)
	await frames(2)
	# Without threads, some bad requests are still waiting. A new world drops them.
	world.generate()
	await frames(2)
	var errors := error_log.take()
	check(errors.size() > 500, "errors are logged")
	for error in errors:
		check(not error.begins_with("res://"), "no script fails: " + error)
	check(world.generate() and world.step(2) != null, "the world still works")


func test_freeing_a_world_during_a_long_step() -> void:
	var scene := _busy_scene()
	add_child(scene)
	var world: EcotoneWorld = scene.get_node("World")
	var view := world.get_view()
	var before := view.get_hash(Fixtures.MAP)
	world.step_async(1 << 40)
	await frames(2)
	check(world.is_stepping())
	world.free()
	await frames(2)
	check_equal(view.get_hash(Fixtures.MAP), before, "a snapshot outlives its world")


func test_a_new_seed_during_a_step_drops_the_step() -> void:
	var world := Fixtures.add_world(self)
	world.step_async(1 << 40)
	world.seed = 8
	await frames(2)
	check_equal([world.is_stepping(), world.get_tick(), world.get_seed()], [false, 0, 8])


func test_changing_scene_during_a_step() -> void:
	var tree := get_tree()
	var runner := tree.current_scene
	tree.current_scene = null
	for _round in 4:
		tree.change_scene_to_node(_busy_scene())
		await tree.scene_changed
		var world: EcotoneWorld = tree.current_scene.get_node("World")
		world.ticks_per_second = 1000.0
		await until(func() -> bool: return world.get_tick() > 0 and world.is_stepping())
		check_equal(world.get_sources().size(), 20)
	tree.unload_current_scene()
	tree.current_scene = runner


func test_other_threads_read_a_view_while_the_world_steps() -> void:
	var world := Fixtures.add_world(self)
	world.add_source("fortress", HOME)
	world.step()
	var view := world.get_view()
	var expected := view.get_hash(Fixtures.MAP)
	var read := func(_index: int) -> void: check_equal(view.get_hash(Fixtures.MAP), expected)
	var task := WorkerThreadPool.add_group_task(read, 20)
	world.step(20)
	WorkerThreadPool.wait_for_group_task_completion(task)


func _busy_scene() -> Node:
	var scene := Node.new()
	Fixtures.add_world(scene)
	Fixtures.add_layer(scene, "name", ["scrub", "wheat"]).add_child(EcotoneTileMap.new())
	for index in 20:
		var source := EcotoneSource3D.new()
		source.position = Vector3(4 * index, 0, 2 * index)
		scene.add_child(source)
	return scene


func _choose_values(objects: Array) -> void:
	_random.seed = 1
	var cells := [HOME, Vector2i(-1, -1), Vector2i(LOWEST, HIGHEST), Vector2i(HIGHEST, 0)]
	_values = {
		TYPE_INT: [0, 1, -1, 300, -(1 << 62)],
		TYPE_FLOAT: [0.0, 2.0, -1.0, NAN, INF, 1e300],
		TYPE_STRING: ["", "fortress", "civilization", "marsh", "hex", "(".repeat(5000), "\n/é/"],
		TYPE_VECTOR2I: cells,
		TYPE_VECTOR2: [Vector2.ZERO, Vector2.INF, Vector2(NAN, 1e30)],
		TYPE_RECT2I: [Rect2i(), Rect2i(1, 1, 3, 3), Rect2i(5, 5, -3, -3), Rect2i(0, 0, HIGHEST, 9)],
		TYPE_PACKED_BYTE_ARRAY: [PackedByteArray(), "ECOTONE and no more".to_utf8_buffer()],
		TYPE_PACKED_FLOAT32_ARRAY: [PackedFloat32Array(), PackedFloat32Array([NAN])],
		TYPE_PACKED_STRING_ARRAY: [PackedStringArray(), PackedStringArray(["", "a=b"])],
		TYPE_OBJECT: [null, self, RefCounted.new(), EcotoneSnapshot.new()] + objects,
		TYPE_ARRAY: [[], cells, [null, 1], [{}], [{"remove": "x", "tick": -1}]],
		TYPE_DICTIONARY: [{}, {1: 2}, {"radius": NAN}, {"owner": 1 << 40}, {"id": "keep"}],
	}
	_values[TYPE_RECT2I] += [Rect2i(HIGHEST, HIGHEST, 9, 9), Rect2i(LOWEST, 0, HIGHEST, HIGHEST)]
	for action: String in ["add", "pulse", "move", "edit", "pin", "unpin"]:
		for place: Variant in [null, [], cells, cells[2]]:
			_values[TYPE_DICTIONARY].append({action: "fortress", "at": place})
			_values[TYPE_DICTIONARY].append({action: "fortress", "along": place})


# Scripts check their own parameters' types, so only native methods are given wrong ones.
func _call_badly(target: Object, method: Dictionary, wrong_types: bool) -> int:
	var method_name: String = method["name"]
	var parameters: Array = method["args"]
	var count := 1 if parameters.is_empty() else CALLS_A_METHOD
	for _call in count:
		var arguments := []
		for parameter: Dictionary in parameters:
			arguments.append(_value_for(parameter, wrong_types))
		target.callv(method_name, arguments)
	return count


func _value_for(parameter: Dictionary, wrong_types: bool) -> Variant:
	var type: int = parameter["type"]
	if parameter["name"] == "path":
		return _one_of(["", "/", "user://absent/\n"])
	if type not in _values or (wrong_types and _random.randf() < 0.2):
		type = _one_of(_values.keys())
	if wrong_types or type not in [TYPE_OBJECT, TYPE_ARRAY]:
		return _one_of(_values[type])
	if parameter["class_name"] == &"EcotoneSnapshot":
		return _one_of([null, EcotoneSnapshot.new(), _values[TYPE_OBJECT][-1]])
	if parameter["hint_string"] == "Vector2i":
		return Array(_values[TYPE_VECTOR2I], TYPE_VECTOR2I, &"", null)
	if parameter["hint_string"] == "Dictionary":
		return Array([_one_of(_values[TYPE_DICTIONARY])], TYPE_DICTIONARY, &"", null)
	return null


func _one_of(choices: Array) -> Variant:
	return choices[_random.randi() % choices.size()]
