extends Node
## A stand-in for Godot Rollback Netcode's SyncManager, with only the members that the bridge uses.
## The other peer is a function whose inputs come late.

signal sync_stopped
signal tick_finished(is_rollback: bool)
signal state_loaded(ticks: int)
@warning_ignore("unused_signal")
signal remote_state_mismatch(tick: int, peer: int, local_hash: int, remote_hash: int)

const LATENCY := 3

var network_adaptor: Object
var mechanized := false
var spectating := false
var interpolation := true
var started := false
var input_buffer := []
var current_tick: int:
	get:
		return _current_tick

var _peers := []
var _current_tick := 0
var _input_buffer_start_tick := 1
var _last_state_hashed_tick := 0
var _states: Dictionary[int, StateFrame] = {}


class InputForPlayer:
	var input: Dictionary
	var predicted: bool

	func _init(given: Dictionary, is_guess: bool) -> void:
		input = given
		predicted = is_guess


class InputBufferFrame:
	var players: Dictionary[int, InputForPlayer] = {}

	func _init(_tick: int) -> void:
		pass

	func get_player_input(id: int) -> Dictionary:
		return players[id].input if players.has(id) else {}

	func is_player_input_predicted(id: int) -> bool:
		return players[id].predicted


class StateFrame:
	var data: Dictionary


func add_peer(id: int) -> void:
	_peers.append(id)


func clear_peers() -> void:
	_peers.clear()


func get_player_peer_ids() -> Array:
	return _peers.duplicate()


func start() -> void:
	started = true


func stop() -> void:
	started = false
	sync_stopped.emit()


## Plays a whole match, and rolls back on every frame. `input_of` takes a peer's id and a tick.
func play(ticks: int, input_of: Callable) -> void:
	_keep_state()
	for newest: int in range(1, ticks + 1):
		var known := newest - LATENCY
		input_buffer.append(InputBufferFrame.new(newest))
		if known >= 1:
			_call_load_state(_states[known - 1].data)
			state_loaded.emit(LATENCY)
		for tick: int in range(known if known >= 1 else newest, newest + 1):
			var frame := get_input_frame(tick)
			for id: int in _peers + [network_adaptor.call(&"get_unique_id")]:
				var is_guess := id in _peers and tick > known
				var input: Dictionary = input_of.call(id, known if is_guess else tick)
				_calculate_data_hash(input)
				frame.players[id] = InputForPlayer.new(input, is_guess)
			_current_tick = tick
			_call_network_process(frame)
			_keep_state()
			tick_finished.emit(tick < newest)
		_last_state_hashed_tick = maxi(known, 0)
	stop()


func get_input_frame(tick: int) -> InputBufferFrame:
	return input_buffer[tick - _input_buffer_start_tick]


func _get_state_frame(tick: int) -> StateFrame:
	return _states[tick]


func _keep_state() -> void:
	_states[_current_tick] = StateFrame.new()
	_states[_current_tick].data = _call_save_state()


func _call_network_process(frame: InputBufferFrame) -> void:
	var nodes := get_tree().get_nodes_in_group(&"network_sync")
	nodes.reverse()
	for node: Node in nodes:
		var inputs := frame.get_player_input(node.get_multiplayer_authority())
		node.call(&"_network_process", inputs.get(str(node.get_path()), {}))


func _call_save_state() -> Dictionary:
	var states := {}
	for node: Node in get_tree().get_nodes_in_group(&"network_sync"):
		states[str(node.get_path())] = node.call(&"_save_state")
	return states


func _call_load_state(states: Dictionary) -> void:
	for path: String in states:
		get_node(path).call(&"_load_state", states[path])


func _calculate_data_hash(data: Dictionary) -> int:
	data["$"] = _clean_data_for_hashing(data).hash()
	return data["$"]


func _clean_data_for_hashing(data: Dictionary) -> Dictionary:
	var shared := {}
	for path: String in data:
		var of_node: Dictionary = data[path]
		shared[path] = _clean_data_for_hashing_recursive(of_node)
	return shared


func _clean_data_for_hashing_recursive(data: Dictionary) -> Dictionary:
	var shared := data.duplicate()
	for key: Variant in data:
		if str(key).begins_with("_"):
			shared.erase(key)
	return shared
