extends Node
## Replays a netfox server's match through netfox's own rollback loop, a tick at a time.
##
## The game's own code makes each player's nodes, since peers seem to connect as they did then.

const MatchScene := preload("../match_scene.gd")
const ReplayPeer := preload("../replay_peer.gd")
const Subjects := preload("subjects.gd")
const Turn := preload("../turn.gd")

const HOST := 1
const FIRST_STATE := &"netinput_first_state"
## How long a game gets to make or free a peer's nodes, and netfox to register them.
const SETTLING_FRAMES := 3

var _peer := ReplayPeer.new(HOST)
var _tick := -1
var _newest_tick := -1
var _is_rerun := false
## The state after the last tick, and what netfox would restore before the next. They differ where
## the game has told netfox to ignore a prediction.
var _state := {}
var _kept := {}
var _first_ticks := {}
## The ticks that a freed node had run, by its path. If it is made again, they are not `is_fresh`.
var _simulated_ticks := {}

@onready var _time := get_node("/root/NetworkTime")
@onready var _rollback := get_node("/root/NetworkRollback")
@onready var _history := get_node("/root/NetworkHistoryServer")
@onready var _subjects := Subjects.new(get_tree())


func start(setup: Dictionary, _local_player: Variant) -> String:
	_time.process_mode = PROCESS_MODE_DISABLED
	_rollback.set(&"_display_offset", 0)
	_rollback.set(&"_tick", 0)
	_rollback.connect(&"on_record_tick", _on_record_tick)
	# An earlier match in this process ends as a server's does.
	if multiplayer.multiplayer_peer is not OfflineMultiplayerPeer:
		multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
		await _settle()
	var failure := await MatchScene.open(get_tree(), str(setup.scene))
	if failure:
		return failure
	multiplayer.multiplayer_peer = _peer
	if get_tree().current_scene.has_method(MatchScene.SETUP_METHOD):
		await get_tree().current_scene.call(MatchScene.SETUP_METHOD, HOST, [], setup.match_info)
	await _settle()
	return ""


func step(turn: Turn) -> String:
	# netfox registers a new node at the end of a frame, so a tick that runs again needs one too.
	if turn.is_rerun:
		await get_tree().physics_frame
	await _connect_peers(turn.inputs.keys())
	for command: Dictionary in turn.commands:
		var path: String = command.value.node
		if not has_node(path):
			return MatchScene.MISSING_NODE % [path, MatchScene.SETUP_METHOD + ", or when a peer connects"]
		var first_state: Dictionary = command.value.state
		_first_ticks[path] = turn.tick
		_kept[path] = first_state.duplicate(true)
	_tick = turn.tick
	_newest_tick = maxi(_newest_tick, _tick)
	_is_rerun = turn.is_rerun
	if turn.server == {"runs": true}:
		_run(turn)
	else:
		_restore()
		_state = _subjects.state_after(_tick, _first_ticks)
	return ""


func state() -> Dictionary:
	return _state


func save_state() -> Array:
	return [_tick, _state, _kept.duplicate(), _first_ticks.duplicate()]


func load_state(saved: Array) -> void:
	var kept: Dictionary = saved[2]
	var first_ticks: Dictionary = saved[3]
	_tick = saved[0]
	_state = saved[1]
	_kept = kept.duplicate()
	_first_ticks = first_ticks.duplicate()
	_restore()


## Gives netfox a history that holds only this tick, and has it run that.
func _run(turn: Turn) -> void:
	_time.set(&"_tick", _tick + 1)
	_restore()
	for buffer: StringName in [&"_rb_input_snapshots", &"_rb_state_snapshots"]:
		_history_part(buffer).call(&"clear")
	for node: Node in _subjects.with_state():
		_history_part(&"_rb_state_history").call(&"erase_subject", node)
		_history.call(&"push_rollback_state", node, _tick)
	_give_inputs(turn)
	# This comes after the game's own handlers, which can ask for earlier ticks.
	_rollback.connect(&"before_loop", _rollback.set.bind(&"_resim_from", _tick), CONNECT_ONE_SHOT)
	_rollback.connect(&"on_prepare_tick", _show_time.unbind(1), CONNECT_ONE_SHOT)
	_rollback.connect(&"after_loop", _time.set.bind(&"_tick", _tick + 1), CONNECT_ONE_SHOT)
	_rollback.call(&"_rollback")
	_kept.clear()
	for node: Node in _subjects.with_state():
		_kept[str(node.get_path())] = _subjects.state_of(node)


## NetworkTime's tick is where the loop ends, which for a tick that runs again is after the next new
## one. netfox's generator tells two runs of a tick apart by it.
func _show_time() -> void:
	_time.set(&"_tick", _newest_tick + 2 if _is_rerun else _tick + 1)


func _give_inputs(turn: Turn) -> void:
	var by_path := {}
	for input: Variant in turn.inputs.values():
		var of_player: Dictionary = input if input else {}
		by_path.merge(of_player.duplicate(true))
	var snapshots := _history_part(&"_rb_input_snapshots")
	var history := _history_part(&"_rb_input_history")
	var script: Script = _history.get_script()
	var snapshot_type: GDScript = load(script.resource_path.get_base_dir().path_join("data/snapshot.gd"))
	var snapshot: Object = snapshot_type.new(_tick)
	snapshots.call(&"set_at", _tick, snapshot)
	for node: Node in _subjects.with_input():
		var input: Dictionary = by_path.get(str(node.get_path()), {})
		var age: int = input.get(Subjects.AGE, -1)
		_subjects.apply(node, input, &"_rb_input_properties")
		history.call(&"erase_subject", node)
		# An entry with no values gives the input its age, and leaves the node as it was just set.
		if age >= 0:
			history.call(&"ensure_snapshot", maxi(_tick - age, 0), node, false)
		if age == 0:
			snapshot.call(&"set_property", node, ^"name", node.name)
			snapshot.call(&"set_auth", node, true)


## A node that is newer than the kept state gets the state that it was spawned with.
func _restore() -> void:
	for node: Node in _subjects.with_state():
		if not node.has_meta(FIRST_STATE):
			node.set_meta(FIRST_STATE, _subjects.state_of(node))
		var values: Dictionary = _kept.get(str(node.get_path()), node.get_meta(FIRST_STATE))
		_subjects.apply(node, values, &"_rb_state_properties")


## Makes the connected peers those of this tick. After a load that can undo a join or a leave.
func _connect_peers(players: Array) -> void:
	var connected := Array(multiplayer.get_peers()) + [HOST]
	var gone := connected.filter(func(id: int) -> bool: return id != HOST and id not in players)
	var new := players.filter(func(id: int) -> bool: return id not in connected)
	if not gone and not new:
		return
	var simulated: Dictionary = get_node("/root/RollbackSimulationServer").get(&"_simulated_ticks")
	for node: Node in simulated:
		_simulated_ticks[node.get_path()] = simulated[node]
	_rollback.set(&"_tick", maxi(_tick, 0))
	for id: int in gone:
		_peer.peer_disconnected.emit(id)
	for id: int in new:
		_peer.peer_connected.emit(id)
	await _settle()
	for path: NodePath in _simulated_ticks.keys():
		if has_node(path):
			simulated[get_node(path)] = _simulated_ticks[path]
			_simulated_ticks.erase(path)


func _settle() -> void:
	for frame: int in SETTLING_FRAMES:
		await get_tree().physics_frame


func _on_record_tick(next_tick: int) -> void:
	_state = _subjects.state_after(next_tick - 1, _first_ticks).duplicate(true)


func _history_part(part: StringName) -> Object:
	return _history.get(part)
