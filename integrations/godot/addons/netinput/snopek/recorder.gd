extends Node
## Logs each match of Godot Rollback Netcode: every run of every tick, with the add-on's own hash.

const Autoload := preload("../netinput.gd")
const JsonWriter := preload("../json_writer.gd")
const MatchScene := preload("../match_scene.gd")
const Recording := preload("../recording.gd")
const Settings := preload("../settings.gd")

var _recording: Recording
var _players := []
var _confirmed := 0
var _keeps_states: bool = Settings.value(Settings.STATES)

@onready var _netinput: Autoload = get_parent()
@onready var _manager := get_node("/root/SyncManager")


func _ready() -> void:
	_manager.connect(&"tick_finished", _on_tick_finished)
	_manager.connect(&"sync_stopped", _on_sync_stopped)
	_manager.connect(&"remote_state_mismatch", _on_mismatch)


func _on_tick_finished(is_rollback: bool) -> void:
	if _manager.get(&"mechanized"):
		return
	if not _recording:
		_begin()
	var tick: int = _manager.get(&"current_tick")
	var frame: Object = _manager.call(&"get_input_frame", tick)
	var inputs := {}
	var guessed := []
	for id: int in _players:
		var input: Dictionary = frame.call(&"get_player_input", id)
		inputs[id] = input.duplicate()
		var logged: Dictionary = inputs[id]
		logged.erase("$")
		if input and frame.call(&"is_player_input_predicted", id):
			guessed.append(id)
	var saved := _saved_after(tick)
	var checksum: int = _manager.call(&"_calculate_data_hash", saved.duplicate())
	var state: Variant = _manager.call(&"_clean_data_for_hashing", saved) if _keeps_states else null
	_recording.tick(tick, inputs, checksum, state, {"guessed": guessed})
	var hashed: int = _manager.get(&"_last_state_hashed_tick")
	if not is_rollback and hashed > _confirmed:
		_confirmed = hashed
		_recording.confirm(hashed)


func _on_mismatch(tick: int, _peer: int, _local_hash: int, _remote_hash: int) -> void:
	if _recording:
		_recording.desync(tick)


func _on_sync_stopped() -> void:
	if _recording:
		_recording.close()
		_recording = null


func _begin() -> void:
	var adaptor: Object = _manager.get(&"network_adaptor")
	var options := {}
	_players = _manager.call(&"get_player_peer_ids")
	if not _manager.get(&"spectating"):
		options.local_player = adaptor.call(&"get_unique_id")
		_players.append(options.local_player)
	_players.sort()
	options.players = _players
	options.setup = {
		"scene": MatchScene.current_path(get_tree()),
		"players": _players,
		"match_info": _netinput.match_info,
		"authorities": _authorities(),
		"nodes": _starting_states(),
	}
	_confirmed = 0
	_recording = _netinput.record(Settings.game_name(), Engine.physics_ticks_per_second, options)
	if not _recording.error:
		print("netinput is recording to ", _recording.path)


## The nodes that belong to someone other than the host.
func _authorities() -> Dictionary:
	var authorities := {}
	for node: Node in get_tree().get_nodes_in_group(&"network_sync"):
		if node.get_multiplayer_authority() != 1:
			authorities[str(node.get_path())] = node.get_multiplayer_authority()
	return authorities


## What each node saved before the first tick, such as a seed. A state that holds an object cannot
## be given back, so that node starts as its scene has it.
func _starting_states() -> Dictionary:
	var states: Dictionary = _manager.call(&"_clean_data_for_hashing", _saved_after(0))
	var json := JsonWriter.new()
	for path: String in states.keys():
		json.typed(states[path])
		if json.refusal:
			states[path] = {}
	return states


func _saved_after(tick: int) -> Dictionary:
	var frame: Object = _manager.call(&"_get_state_frame", tick)
	return frame.get(&"data")
