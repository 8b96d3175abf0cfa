extends EcotoneTest

# tests/save/event_members_test.cpp checks that it has every verb and every key.
const SCENARIO := "res://tests/recipes/every_event.scenario"
const HERE := Vector2i(3, 4)


func test_dictionaries_have_the_keys_and_values_of_the_scenario() -> void:
	var text := FileAccess.get_file_as_string(SCENARIO)
	var tables := RegEx.create_from_string("\\{.*\\}").search_all(text)
	var events := EcotoneWorld.parse_scenario(text)
	check(not events.is_empty() and events.size() == tables.size())
	for index in events.size():
		check_equal(events[index], _dictionary_of(tables[index].get_string()))


func test_every_event_survives_bytes() -> void:
	var events := EcotoneWorld.parse_scenario(FileAccess.get_file_as_string(SCENARIO))
	check_equal(_through_bytes(events), events)


func test_move_takes_the_keys_of_change() -> void:
	var moved := _through_bytes([{"tick": 1, "move": "keep", "at": HERE, "owner": 2}])
	check_equal(moved[0], {"tick": 1, "change": "keep", "at": HERE, "owner": 2})
	check_equal(_through_bytes([{"tick": 1, "change": "keep"}])[0], {"tick": 1, "move": "keep"})


func test_mistakes_name_the_key() -> void:
	var mistakes: Dictionary[String, Dictionary] = {
		"one of add, move, change": {"at": HERE},
		'needs "at" or "along"': {"add": "fort"},
		'"at" or "along", not both': {"add": "fort", "at": HERE, "along": [HERE]},
		'needs "amount"': {"edit": "power", "at": HERE},
		'"mode": "paint" is not one of set': {"edit": "power", "at": HERE, "mode": "paint"},
		'"unpin": true': {"unpin": false, "at": HERE},
		'no key "at"; it takes remove, tick': {"remove": "keep", "at": HERE},
	}
	for cause in mistakes:
		check(EcotoneWorld.encode_events([mistakes[cause].merged({"tick": 0})]).is_empty())
		check_error(cause)


func _through_bytes(events: Array) -> Array[Dictionary]:
	return EcotoneWorld.decode_events(EcotoneWorld.encode_events(events))


# Rewrites an inline TOML table in Godot's own notation.
func _dictionary_of(table: String) -> Dictionary:
	var text := RegEx.create_from_string("(\\w+) =").sub(table, '"$1":', true)
	return str_to_var(RegEx.create_from_string("\\[([-\\d, ]+)\\]").sub(text, "Vector2i($1)", true))
