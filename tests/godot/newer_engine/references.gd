extends SceneTree
## Prints how many references a new object has: one that a script makes, and one that a method does.


func _initialize() -> void:
	var made := EcotoneGrid.new()
	var returned := EcotoneGrid.create("square")
	print("references: %d and %d" % [made.get_reference_count(), returned.get_reference_count()])
	quit()
