extends Node
## Logs the server's match in a netfox game. A client's is not logged, since the server overwrites it.

const Autoload := preload("../netinput.gd")
const MatchScene := preload("../match_scene.gd")
const Recording := preload("../recording.gd")
const Settings := preload("../settings.gd")
const Subjects := preload("subjects.gd")

const HOST := 1
const NEVER := 1 << 62

var _recording: Recording
var _newest_tick := -1
var _last_tick := -1
## The tick on which each peer joins, and the one on which each that has gone leaves.
var _joins: Dictionary[int, int] = {}
var _leaves: Dictionary[int, int] = {}
## The first tick of each node that no tick spawned, by its path.
var _first_ticks := {}
## The inputs and the commands of the tick that is running.
var _inputs := {}
var _commands := []

@onready var _netinput: Autoload = get_parent()
@onready var _time := get_node("/root/NetworkTime")
@onready var _rollback := get_node("/root/NetworkRollback")
@onready var _history := get_node("/root/NetworkHistoryServer")
@onready var _subjects := Subjects.new(get_tree())


func _ready() -> void:
	_time.connect(&"after_sync", _finish)
	_rollback.connect(&"before_loop", _before_loop)
	_rollback.connect(&"after_prepare_tick", _before_tick)
	_rollback.connect(&"on_record_tick", _after_tick)
	_rollback.connect(&"after_loop", _after_loop)


func _process(_delta: float) -> void:
	if _recording and not _time.call(&"is_initial_sync_done"):
		_finish()


func _exit_tree() -> void:
	_finish()


func _before_loop() -> void:
	if not multiplayer.is_server():
		return
	if not _recording:
		_begin()
	_follow_peers()
	var first_ticks := {}
	for node: Node in _subjects.with_state():
		if not _subjects.was_spawned_by_a_tick(node):
			var path := str(node.get_path())
			first_ticks[path] = _first_ticks.get(path, NEVER)
	_first_ticks = first_ticks


func _begin() -> void:
	var setup := {"scene": MatchScene.current_path(get_tree()), "match_info": _netinput.match_info}
	var tick_rate: int = _time.get(&"tickrate")
	_recording = _netinput.record(Settings.game_name(), tick_rate, {"setup": setup, "local_player": HOST})
	_newest_tick = -1
	_joins = {HOST: 0}
	_leaves.clear()
	_first_ticks.clear()
	if not _recording.error:
		print("netinput is recording to ", _recording.path)


## A peer leaves the log once the game has freed its nodes, which is at the end of a frame.
func _follow_peers() -> void:
	var peers := multiplayer.get_peers()
	for id: int in peers:
		_joins.get_or_add(id, _newest_tick + 1)
	var owners := _subjects.with_input().map(func(node: Node) -> int: return node.get_multiplayer_authority())
	for id: int in _joins:
		if id != HOST and id not in peers and id not in owners:
			_leaves.get_or_add(id, _newest_tick + 1)


func _before_tick(tick: int) -> void:
	if not _recording:
		return
	# When a frame holds several ticks and no input is late, netfox runs only the last.
	for skipped: int in range(_newest_tick + 1, tick):
		_log(skipped, {"server": {"runs": false}}, null, [])
	# The ticks that run again now lack the nodes of whoever has left, so they left that early.
	for id: int in _leaves:
		_leaves[id] = mini(_leaves[id], tick)
	_inputs = {"server": {"runs": _history.call(&"_get_rollback_input_snapshot", tick) != null}}
	for node: Node in _subjects.with_input():
		var of_owner: Dictionary = _inputs.get_or_add(node.get_multiplayer_authority(), {})
		of_owner[str(node.get_path())] = _subjects.input_of(node, tick)
	_commands = []
	for path: String in _first_ticks:
		if _first_ticks[path] == NEVER and tick > _newest_tick:
			_first_ticks[path] = tick
		if _first_ticks[path] == tick and has_node(path):
			var start := {"node": path, "state": _subjects.state_of(get_node(path)).duplicate(true)}
			_commands.append({"player": _owner_of(path, tick), "value": start})


func _after_tick(next_tick: int) -> void:
	if _recording:
		_log(next_tick - 1, _inputs, _subjects.state_after(next_tick - 1, _first_ticks), _commands)


func _log(tick: int, known_inputs: Dictionary, state: Variant, commands: Array) -> void:
	var inputs := {"server": known_inputs.server}
	var events := {"join": [], "leave": [], "commands": commands}
	for id: int in _joins:
		var leaves: int = _leaves.get(id, NEVER)
		if _is_present(id, tick):
			inputs[id] = known_inputs.get(id, {})
		if _joins[id] < leaves and tick in [_joins[id], leaves]:
			var changed: Array = events.leave if tick == leaves else events.join
			changed.append(id)
	_newest_tick = maxi(_newest_tick, tick)
	_last_tick = tick
	_recording.tick(tick, inputs, null, state, events)


func _after_loop() -> void:
	if _recording:
		var final: int = _newest_tick - _rollback.get(&"history_limit")
		_recording.confirm(final)
		for id: int in _leaves.keys():
			if maxi(_leaves[id], _joins[id]) <= final:
				_leaves.erase(id)
				_joins.erase(id)


func _finish() -> void:
	if _recording:
		_recording.confirm(_last_tick)
		_recording.close()
		_recording = null


func _is_present(id: int, tick: int) -> bool:
	return _joins.get(id, NEVER) <= tick and tick < _leaves.get(id, NEVER)


## The player with whom a node comes and goes, so that shrinking drops both together.
func _owner_of(path: String, tick: int) -> int:
	for node: Node in _subjects.with_input():
		var id := node.get_multiplayer_authority()
		if (str(node.get_path()) + "/").begins_with(path + "/") and _is_present(id, tick):
			return id
	return HOST
