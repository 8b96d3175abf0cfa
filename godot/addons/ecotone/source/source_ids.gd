@tool
extends RefCounted
# Which node has which source id, and which saved source each node takes over after a load.

const Link := preload("source_link.gd")
const NodePaths := preload("node_paths.gd")
const SavedSources := preload("saved_sources.gd")
const UnclaimedSources := preload("unclaimed_sources.gd")

var _saved: SavedSources
var _holders: Dictionary[String, Link] = {}
var _paths := NodePaths.new()
var _unclaimed := UnclaimedSources.new(_paths)
# Listing the saved sources is put off until a node lacks one, as most restores have no such node.
var _listed := false


func _init(saved: SavedSources) -> void:
	_saved = saved


func reset_search() -> void:
	_unclaimed = UnclaimedSources.new(_paths)
	_listed = false


func add(link: Link) -> void:
	if link.has_default_id:
		_paths.add(link.own_id)


func holds(link: Link) -> bool:
	return _holders.get(link.id) == link


func release(link: Link) -> void:
	if holds(link):
		_holders.erase(link.id)


# Gives a link its id, unless another has that. Returns the link that has it.
func claim(link: Link) -> Link:
	if not _is_held(link.id):
		_holders[link.id] = link
	return _holders[link.id]


# Chooses the ids of links that may have a saved source. `sources` has the event that would add each.
# Every link tries a closer kind of match before any link tries a looser one.
func choose(sources: Dictionary[Link, Dictionary], grid: EcotoneGrid) -> void:
	# The links that have yet to find a source, each with whether it had one before the load.
	var searching: Dictionary[Link, bool] = {}
	for link: Link in sources:
		var had_one := holds(link)
		if not link.has_default_id:
			claim(link)
		elif link.searches_left > 0 and not _keeps_its_id(link, sources[link]):
			searching[link] = had_one
	var on_map := searching.keys().filter(func(link: Link) -> bool: return not sources[link].is_empty())
	if not on_map.is_empty():
		_search(on_map, sources, grid)
	for link: Link in searching:
		if holds(link):
			continue
		# Its kind has changed since the save.
		if searching[link] and _is_free(link.id):
			_take_over(link, link.id)
		else:
			_give_new_id(link)


# Whether the world has a source of the link's kind under its path, or under the id that it had.
func _keeps_its_id(link: Link, source: Dictionary) -> bool:
	if not link.may_be_saved:
		return false
	var ids: Array[String] = []
	if not link.has_generated_id:
		ids.append(link.own_id)
	if holds(link):
		ids.append(link.id)
	release(link)
	for id in ids:
		var saved := _saved.get_source(id) if _is_free(id) else {}
		if saved.get("add") == link.node.get(&"kind"):
			if saved.get("at") != source.get("at") or saved.get("along") != source.get("along"):
				_unclaimed.add_place(saved)
			_take_over(link, id)
			return true
	return false


func _search(links: Array, sources: Dictionary[Link, Dictionary], grid: EcotoneGrid) -> void:
	if not _listed:
		_listed = true
		var is_free := func(source: Dictionary) -> bool: return _is_free(str(source["id"]))
		_unclaimed.add_all(_saved.get_all().filter(is_free))
	var searches: Array[Callable] = [
		func(link: Link) -> String: return _unclaimed.take_equal(sources[link], _is_free),
		func(link: Link) -> String: return _unclaimed.take_on_cell(sources[link], _is_free),
		func(link: Link) -> String: return _unclaimed.take_if_near(sources[link], _is_free, grid),
	]
	# Before the first tick the game counts as still loading, so every node is one that was saved.
	if _saved.is_at_first_tick():
		searches.append(
			func(link: Link) -> String: return _unclaimed.take_any(sources[link], _is_free, link.has_generated_id)
		)
	for search in searches:
		for link: Link in links:
			var id: String = search.call(link) if link.searches_left > 0 and _unclaimed.has_any() else ""
			if id:
				_take_over(link, id)
	for link: Link in links:
		link.searches_left = maxi(link.searches_left - 1, 0) if _unclaimed.has_any() else 0


func _take_over(link: Link, id: String) -> void:
	# It was added in one place, and only then moved to where it was saved.
	if holds(link):
		_saved.replace(link.id, {})
		release(link)
	_holders[id] = link
	link.id = id
	link.may_be_saved = true
	link.searches_left = 0


# A generated name may have been another node's in an earlier run, so a saved source with that id is
# left alone.
func _give_new_id(link: Link) -> void:
	link.id = link.own_id
	while _is_held(link.id) or (link.has_generated_id and _saved.has(link.id)):
		link.id += "+"
	claim(link)


func _is_free(id: String) -> bool:
	return not _is_held(id) and _saved.has(id)


func _is_held(id: String) -> bool:
	return id in _holders and not _holders[id].is_being_replaced()
