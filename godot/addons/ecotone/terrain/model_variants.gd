@tool
class_name EcotoneModelVariants
extends Resource
## Several models for one scatter, biome or class member of an [EcotoneTerrain3D].
##
## Each item or cell shows one of them. The choice follows from the world's seed, so it is the same on
## every peer.
## [codeblock]
## terrain.scatter_models["tree"] = EcotoneModelVariants.of([oak, birch], [3, 1])
## [/codeblock]

## Each is a [Mesh] or a [PackedScene]. An empty entry shows a scatter's built-in shape, or nothing on
## a cell.
@export var models: Array[Resource] = []:
	set(value):
		models = value
		emit_changed()
## How often each model is chosen, relative to the others. A model without an entry has the weight 1.
@export var weights := PackedFloat32Array():
	set(value):
		weights = value
		emit_changed()


## Makes one with these [member models] and [member weights].
static func of(from_models: Array[Resource], from_weights := PackedFloat32Array()) -> EcotoneModelVariants:
	var variants := EcotoneModelVariants.new()
	variants.models = from_models
	variants.weights = from_weights
	return variants
