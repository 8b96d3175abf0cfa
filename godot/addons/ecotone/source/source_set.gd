@tool
extends RefCounted
# The source nodes of one world. They have no _process: the world looks at a few in each frame.

const Link := preload("source_link.gd")
const _BATCH := 16
const _USEC_A_FRAME := 400

# Set whenever an event is queued for a node.
var stirred := false

var _links: Array[Link] = []
var _next := 0
var _holders: Dictionary[String, Link] = {}
# Links whose source has to be placed anew. A dictionary keeps their order.
var _touched: Dictionary[Link, bool] = {}


# Tells the sources that found no world that there is one now.
func call_waiting(tree: SceneTree) -> void:
	for node in tree.get_nodes_in_group(Link.WAITING_GROUP):
		var link: Link = node.get(&"_link")
		link.join_if_alone.call_deferred()


# As the world is freed, sends its sources to look for another.
func release() -> void:
	for link in _links:
		link.world = null
		link.join_if_alone.call_deferred()


func add(link: Link) -> void:
	link.index = _links.size()
	link.may_be_saved = true
	_links.append(link)
	touch(link)


func remove(link: Link, native: EcotoneNativeWorld) -> void:
	_links[link.index] = _links[-1]
	_links[link.index].index = link.index
	_links.pop_back()
	_touched.erase(link)
	if _holders.get(link.id) == link:
		_holders.erase(link.id)
		_withdraw(link, native)


func touch(link: Link) -> void:
	_touched[link] = true


func touch_all() -> void:
	for link in _links:
		touch(link)


func forget_world(_moment: EcotoneSnapshot) -> void:
	for link in _links:
		link.may_be_saved = true
		touch(link)


func place_touched(native: EcotoneNativeWorld, view: EcotoneSnapshot) -> void:
	if _touched.is_empty() or not view.has_world():
		return
	var grid := view.get_grid()
	var links := _touched
	_touched = {}
	for link: Link in links:
		_place(link, native, view, grid)


func follow_all(native: EcotoneNativeWorld, view: EcotoneSnapshot) -> void:
	place_touched(native, view)
	_follow(native, _links.size())
	place_touched(native, view)


# Looks at enough nodes to get round them all in each tick, if the frame has the time.
func follow_some(native: EcotoneNativeWorld, view: EcotoneSnapshot, ticks: float) -> void:
	place_touched(native, view)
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
		stirred = true
		if link.problem or not native.offer_move(link.id, cell):
			touch(link)


func _place(
	link: Link, native: EcotoneNativeWorld, view: EcotoneSnapshot, grid: EcotoneGrid
) -> void:
	var obstacle := link.obstacle()
	if obstacle:
		link.report(obstacle)
		return
	if link.is_nameless() and _holders.get(link.id) != link:
		link.id = _id_for_nameless(link, link.describe(grid), view)
	if not _claim(link):
		return
	var event := link.describe(grid)
	var saved := link.may_be_saved and native.has_source(link.id)
	link.may_be_saved = false
	if saved and event == view.get_source(link.id):
		link.report("")
		return
	_withdraw(link, native)
	link.report("" if event.is_empty() else native.offer(event))


# That of a saved source of its kind on its cells, whose node had no name either; else a free one.
func _id_for_nameless(link: Link, event: Dictionary, view: EcotoneSnapshot) -> String:
	if not event.is_empty():
		var cell: Vector2i = event["at"] if "at" in event else event["along"][0]
		for source in view.get_sources_near(cell, 0):
			var id: String = source["id"]
			var alike := func(key: String) -> bool: return source.get(key) == event.get(key)
			if "@" in id and id not in _holders and ["add", "at", "along"].all(alike):
				return id
	var free_id := link.id
	while free_id in _holders:
		free_id += "+"
	return free_id


# False while another node has the link's id.
func _claim(link: Link) -> bool:
	var holder: Link = _holders.get_or_add(link.id, link)
	if holder == link:
		return true
	# A game that loads frees its old nodes and adds new ones within one frame.
	if not _is_leaving(holder.node):
		link.report("%s has the id '%s' already." % [holder.node.get_path(), link.id])
	touch(link)
	return false


func _is_leaving(node: Node) -> bool:
	return node != null and (node.is_queued_for_deletion() or _is_leaving(node.get_parent()))


func _withdraw(link: Link, native: EcotoneNativeWorld) -> void:
	stirred = true
	if native.has_source(link.id):
		native.offer({"remove": link.id})
