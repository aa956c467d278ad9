extends Node
## The NetInput autoload. It records matches for netinput, and lets netinput replay them.
##
## A game on Godot Rollback Netcode or netfox is recorded and replayed with no call to it. A game
## with its own netcode calls `record` and `serve`.

const Recording := preload("recording.gd")
const Turn := preload("turn.gd")
const Probes := preload("probes.gd")
const ScriptErrors := preload("script_errors.gd")
const Server := preload("server.gd")
const Settings := preload("settings.gd")

## The folder of the bridge to each netcode add-on, by an autoload that the add-on has.
const BRIDGES: Dictionary[String, String] = {"SyncManager": "snopek", "NetworkRollback": "netfox"}

## What a match on one of those add-ons needs that its nodes do not save, such as the map. Set it
## before the first tick, alike on every peer. A replay passes it to `setup_match_for_replay`.
var match_info := {}
## The tick's probes, for the bridges.
var probes := Probes.new()

var _errors := ScriptErrors.new()
var _server: Server


func _init() -> void:
	if is_driven():
		OS.add_logger(_errors)


func _ready() -> void:
	# Later autoloads and the main scene are not there yet.
	_attach_bridge.call_deferred()


func _exit_tree() -> void:
	if is_driven():
		OS.remove_logger(_errors)


## Whether netinput started this process. The game should then skip its menus and its network.
func is_driven() -> bool:
	return OS.has_environment("NETINPUT_PROTOCOL")


## Starts the log of a match. `options` can have `setup`, `players`, `local_player`, `build`,
## `probes` (true to keep them), and a `path` in place of a new file in the logs' folder.
func record(game: String, tick_rate: float, options: Dictionary = {}) -> Recording:
	return Recording.new(game, tick_rate, options, probes)


## Answers netinput until it is done, and then quits. Each match is a new `game_type`, which has
## `start(setup, local_player)` and `step(turn)`, and any of `checksum()`, `state()`,
## `save_state()` with `load_state(saved)`, and `resume(state)`. `hello` can have `build`,
## `reusable` and `buffers`.
func serve(game: String, game_type: GDScript, hello: Dictionary = {}) -> void:
	_server = Server.new(game_type, hello.merged({"game": game}).merged(Settings.build()), probes, _errors)
	_server.name = "Server"
	add_child(_server)


## Notes a value inside a tick, with this call's file and line. Where two runs part, netinput
## names the first probe that differs. It does nothing unless someone wants probes.
## With a `stack_level` of 2 the line is that of the function's caller, which suits a random generator.
func probe(probe_name: String, value: Variant = null, stack_level: int = 1) -> void:
	if probes.listeners:
		var stack := get_stack()
		var caller: Dictionary = (
			stack[stack_level] if stack.size() > stack_level else {"source": "", "line": 0}
		)
		var line: int = caller.line
		probes.add(probe_name, value, str(caller.source), line)


func _attach_bridge() -> void:
	if _server:
		return
	for autoload: String in BRIDGES:
		if get_tree().root.has_node(autoload):
			if is_driven():
				serve(Settings.game_name(), _bridge_script(autoload, "replay.gd"))
			elif Settings.records_automatically():
				var recorder: Node = _bridge_script(autoload, "recorder.gd").new()
				add_child(recorder)
			return
	if _errors.first:
		printerr("The game failed before it called NetInput.serve: ", _errors.first)
		get_tree().quit(1)


func _bridge_script(autoload: String, file: String) -> GDScript:
	var script: Script = get_script()
	return load(script.resource_path.get_base_dir().path_join(BRIDGES[autoload]).path_join(file))
