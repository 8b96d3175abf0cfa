@tool
extends RefCounted
# Turns the `where` argument of a world's methods into the keys of an event.


# A cell, a list of cells, or the keys themselves. The event's checks refuse anything else.
static func of_cells(where: Variant) -> Dictionary:
	if where is Dictionary:
		return where
	return {"cells" if where is Array else "at": where}


# A route, a list of pairs of cells, or the keys themselves.
static func of_edges(where: Variant) -> Dictionary:
	if where is Dictionary:
		return where
	if where is Array:
		var items: Array = where
		if not items.is_empty() and items[0] is Array:
			return {"between": items}
	return {"along": where}
