@tool
extends RefCounted
# The source nodes of one world. They have no _process; the world checks some of them in each frame.

const Link := preload("source_link.gd")
const SavedSources := preload("saved_sources.gd")
const SourceIds := preload("source_ids.gd")
const _BATCH := 16
const _USEC_A_FRAME := 400

# Set whenever an event is queued for a node.
var has_queued_event := false

var _links: Array[Link] = []
var _next := 0
var _saved := SavedSources.new()
var _ids := SourceIds.new(_saved)
# Links whose source has to be placed again. A dictionary keeps their order.
var _touched: Dictionary[Link, bool] = {}


# Tells the sources that found no world that there is one now.
func notify_waiting_nodes(tree: SceneTree) -> void:
	for node in tree.get_nodes_in_group(Link.WAITING_GROUP):
		var link: Link = node.get(&"_link")
		link.join_if_waiting.call_deferred()


# Called as the world is freed. Its source nodes then look for another world.
func release() -> void:
	for link in _links:
		link.world = null
		link.join_if_waiting.call_deferred()


func add(link: Link) -> void:
	link.index = _links.size()
	link.expect_saved_source()
	_links.append(link)
	_ids.add(link)
	touch(link)


func remove(link: Link) -> void:
	_links[link.index] = _links[-1]
	_links[link.index].index = link.index
	_links.pop_back()
	_touched.erase(link)
	if _ids.holds(link):
		_ids.release(link)
		has_queued_event = true
		_saved.replace(link.id, {})


func touch(link: Link) -> void:
	_touched[link] = true


func touch_all() -> void:
	for link in _links:
		touch(link)


# After a load or a restore, the world's sources may not be those that the nodes placed.
func expect_saved_sources(native: EcotoneNativeWorld) -> void:
	_saved.start(native)
	_ids.reset_search()
	for link in _links:
		link.expect_saved_source()
		touch(link)


# Updates each node's `kind` after a patch has renamed a kind, or a restore has undone that. If
# `renamed`, it also checks kinds that still exist, since two may have swapped names.
func follow_renames(native: EcotoneNativeWorld, renamed: bool) -> void:
	if _links.is_empty():
		return
	var kinds: Dictionary[String, bool] = {}
	for kind in native.snapshot().get_source_kinds():
		kinds[kind["name"]] = true
	_saved.start(native)
	for link in _links:
		var may_differ: bool = link.node.get(&"kind") not in kinds or (renamed and link not in _touched)
		if may_differ and _ids.holds(link):
			var source := _saved.get_source(link.id)
			if not source.is_empty():
				link.node.set(&"kind", source["add"])


# A node that is freed at the end of this frame must not leave its source in a save.
func drop_leaving() -> void:
	for link: Link in _links.filter(func(each: Link) -> bool: return each.is_leaving()):
		if not link.may_be_saved:
			link.leave()


func set_view(view: EcotoneSnapshot) -> void:
	_saved.set_view(view)


func place_touched(view: EcotoneSnapshot) -> void:
	if _touched.is_empty() or not view.has_world():
		return
	var grid := view.get_grid()
	var links := _touched
	_touched = {}
	var sources: Dictionary[Link, Dictionary] = {}
	for link: Link in links:
		var setup_problem := link.setup_problem()
		if setup_problem:
			link.report(setup_problem)
		elif link.is_being_replaced():
			touch(link)
		else:
			var source := link.describe(grid)
			# A link touches itself when it first sees its route, but `source` already has that route.
			_touched.erase(link)
			# After a restore, most nodes match their saved source and need no more work.
			if not (_ids.holds(link) and _takes_saved_as_it_is(link, source)):
				sources[link] = source
	_ids.choose(sources, grid)
	for link: Link in sources:
		_place(link, sources[link])


func follow_all(native: EcotoneNativeWorld, view: EcotoneSnapshot) -> void:
	place_touched(view)
	_follow(native, _links.size())
	place_touched(view)


# Checks enough nodes to cover them all once a tick, within the frame's time budget.
func follow_some(native: EcotoneNativeWorld, view: EcotoneSnapshot, ticks: float) -> void:
	place_touched(view)
	var deadline := Time.get_ticks_usec() + _USEC_A_FRAME
	for _batch in ceili(_links.size() * minf(ticks, 1.0) / _BATCH):
		_follow(native, mini(_BATCH, _links.size()))
		if Time.get_ticks_usec() > deadline:
			return


func _follow(native: EcotoneNativeWorld, count: int) -> void:
	for _turn in count:
		_next = (_next + 1) % _links.size()
		var link := _links[_next]
		var cell := link.locate()
		if cell == link.cell:
			continue
		link.cell = cell
		has_queued_event = true
		if not (_only_has_to_move(link) and native.offer_move(link.id, cell)):
			touch(link)


func _only_has_to_move(link: Link) -> bool:
	if link.problem or link.searches_left > 0 or link.cell == Link.NO_CELL:
		return false
	return _ids.holds(link) and not _saved.is_late(link.id)


func _place(link: Link, source: Dictionary) -> void:
	var holder := _ids.claim(link)
	if holder != link:
		if not holder.is_leaving():
			link.report("%s has the id '%s' already." % [holder.node.get_path(), link.id])
		touch(link)
		return
	if _takes_saved_as_it_is(link, source):
		return
	link.may_be_saved = false
	has_queued_event = true
	var refusal := _saved.replace(link.id, source.merged({"id": link.id}) if source else {})
	link.report(refusal if refusal else link.place_problem)


# A saved source that matches its node needs no event, so the world keeps the save's hash.
func _takes_saved_as_it_is(link: Link, source: Dictionary) -> bool:
	if not link.may_be_saved or not _saved.has(link.id):
		return false
	if source.merged({"id": link.id}) != _saved.get_source(link.id):
		return false
	link.may_be_saved = false
	link.searches_left = 0
	link.report("")
	return true
