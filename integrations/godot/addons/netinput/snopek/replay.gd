extends Node
## Replays a match of Godot Rollback Netcode through the add-on's own process, save and load.

const MatchScene := preload("../match_scene.gd")
const NodeProbes := preload("node_probes.gd")
const Probes := preload("../probes.gd")
const ReplayPeer := preload("../replay_peer.gd")
const Turn := preload("../turn.gd")

const SCENE_SETTING := "network/rollback/log_inspector/replay_match_scene_path"
const METHOD_SETTING := "network/rollback/log_inspector/replay_match_scene_method"

## What the nodes saved after the last tick, or what was last loaded into them.
var _saved := {}
var _was_loaded := false
## With interpolation the add-on leaves the nodes a tick behind, and loads them before the next.
var _nodes_are_behind := false

@onready var _manager := get_node("/root/SyncManager")
@onready var _manager_script: GDScript = _manager.get_script()
@onready var _probes: Probes = get_node("../..").get(&"probes")


func start(setup: Dictionary, local_player: Variant) -> String:
	var players: Array = setup.players
	var local_id: int = players[0] if local_player == null else local_player
	var others := players.filter(func(id: int) -> bool: return id != local_id)
	_leave_the_network(local_id, others)
	var scene: String = ProjectSettings.get_setting(SCENE_SETTING, "")
	var failure := await MatchScene.open(
		get_tree(), ResourceUID.ensure_path(scene) if scene else str(setup.scene)
	)
	if failure:
		return failure
	var method: String = ProjectSettings.get_setting(METHOD_SETTING, MatchScene.SETUP_METHOD)
	if get_tree().current_scene.has_method(method):
		await get_tree().current_scene.call(method, local_id, others, setup.match_info)
	var authorities: Dictionary = setup.authorities
	_give_authorities(authorities)
	_manager.call(&"start")
	await get_tree().physics_frame
	_manager.set(&"_current_tick", 0)
	var nodes: Dictionary = setup.nodes
	failure = _restore_start(nodes, method)
	_give_authorities(authorities)
	_saved = _manager.call(&"_call_save_state")
	return failure


func step(turn: Turn) -> void:
	if not _manager.get(&"started"):
		return
	if _nodes_are_behind:
		_manager.call(&"_call_load_state", _saved)
	var frame := _input_frame(turn)
	_manager.set(&"input_buffer", [frame])
	_manager.set(&"_input_buffer_start_tick", turn.tick)
	_manager.set(&"_current_tick", turn.tick)
	_manager.set(&"_input_complete_tick", turn.tick - 1 if turn.guessed else turn.tick)
	_manager.set(&"_in_rollback", turn.is_rerun)
	if _probes.listeners:
		NodeProbes.new(_manager, _probes).process(frame)
	else:
		_manager.call(&"_call_network_process", frame)
	var before := _saved
	_saved = _manager.call(&"_call_save_state")
	_was_loaded = false
	_manager.emit_signal(&"tick_finished", turn.is_rerun)
	_manager.set(&"_in_rollback", false)
	_nodes_are_behind = _manager.get(&"interpolation") and not turn.is_rerun
	if _nodes_are_behind:
		_manager.call(&"_call_load_state", before)


func checksum() -> int:
	return _manager.call(&"_calculate_data_hash", _current().duplicate())


func state() -> Dictionary:
	return _manager.call(&"_clean_data_for_hashing", _current())


func save_state() -> Dictionary:
	return {"tick": _manager.get(&"current_tick"), "nodes": _saved}


func load_state(saved: Dictionary) -> void:
	var ticks_back: int = _manager.get(&"current_tick") - saved.tick
	_saved = saved.nodes
	_was_loaded = true
	_nodes_are_behind = false
	_manager.call(&"_call_load_state", _saved)
	_manager.set(&"_current_tick", saved.tick)
	_manager.emit_signal(&"state_loaded", ticks_back)


## After a load the nodes are asked again, which shows what the load lost.
func _current() -> Dictionary:
	return _manager.call(&"_call_save_state") if _was_loaded else _saved


func _leave_the_network(local_id: int, others: Array) -> void:
	var folder := _manager_script.resource_path.get_base_dir()
	var adaptor_type: GDScript = load(folder.path_join("DummyNetworkAdaptor.gd"))
	_manager.call(&"stop")
	_manager.call(&"clear_peers")
	multiplayer.multiplayer_peer = ReplayPeer.new(local_id)
	_manager.set(&"network_adaptor", adaptor_type.new(local_id))
	_manager.set(&"mechanized", true)
	for id: int in others:
		_manager.call(&"add_peer", id)
	# Games look at this flag to skip their menus for the add-on's own replays.
	if has_node("/root/SyncReplay"):
		get_node("/root/SyncReplay").set(&"active", true)


func _give_authorities(authorities: Dictionary) -> void:
	for path: String in authorities:
		var id: int = authorities[path]
		if has_node(path) and get_node(path).get_multiplayer_authority() != id:
			get_node(path).set_multiplayer_authority(id)


## Loads each node that does not start as it did in the match, such as a generator with another seed.
func _restore_start(nodes: Dictionary, method: String) -> String:
	for path: String in nodes:
		if not has_node(path) or not get_node(path).has_method(&"_save_state"):
			return MatchScene.MISSING_NODE % [path, method]
		var recorded: Dictionary = nodes[path]
		var spawns: Dictionary = recorded.get("spawn_records", {})
		for spawn: Dictionary in spawns.values():
			if not MatchScene.is_own(str(spawn.scene)):
				return "The match spawned `%s`, which is not a scene of this project" % spawn.scene
		var fresh: Dictionary = get_node(path).call(&"_save_state")
		var wanted := _overlaid(fresh, recorded)
		if wanted != fresh:
			_manager.call(&"_call_load_state", {path: wanted})
	return ""


## A recorded state with the local keys of a fresh one, which the add-on leaves out of its hash.
func _overlaid(fresh: Dictionary, recorded: Dictionary) -> Dictionary:
	if recorded.is_empty():
		return fresh
	var hashed: Dictionary = _manager.call(&"_clean_data_for_hashing_recursive", fresh)
	var overlaid := recorded.duplicate()
	for key: Variant in fresh:
		if not hashed.has(key):
			overlaid[key] = fresh[key]
		elif fresh[key] is Dictionary and recorded.get(key) is Dictionary and recorded[key]:
			var inner_fresh: Dictionary = fresh[key]
			var inner_recorded: Dictionary = recorded[key]
			overlaid[key] = _overlaid(inner_fresh, inner_recorded)
	return overlaid


func _input_frame(turn: Turn) -> Object:
	var frame_type: GDScript = _manager_script.get(&"InputBufferFrame")
	var input_type: GDScript = _manager_script.get(&"InputForPlayer")
	var frame: Object = frame_type.new(turn.tick)
	var players: Dictionary = frame.get(&"players")
	for id: int in turn.inputs:
		var input: Dictionary = turn.inputs[id] if turn.inputs[id] else {}
		players[id] = input_type.new(input.duplicate(true), id in turn.guessed)
	return frame
