extends Node
## Carries out netinput's requests on a game, until standard input ends.

const JsonWriter := preload("json_writer.gd")
const Probes := preload("probes.gd")
const Requests := preload("requests.gd")
const ScriptErrors := preload("script_errors.gd")
const Turn := preload("turn.gd")

## The methods that a game needs for each of the optional requests.
const CAPABILITIES: Dictionary[String, Array] = {
	"checksum": ["checksum"],
	"state": ["state"],
	"save": ["save_state", "load_state"],
	"resume": ["state", "resume"],
	"probes": [],
	"changes": [],
}
const UNSUPPORTED := ',"unsupported":true'

var _game_type: GDScript
var _hello: Dictionary
var _probes: Probes
var _errors: ScriptErrors
var _json := JsonWriter.new()
var _requests: Requests
## The id of the request that is being carried out.
var _unanswered := 0
var _replies := PackedStringArray()

var _game: Object
var _turn := Turn.new()
var _saves := {}
## The latest input under each key of a request's `inputs`, and the id that each player's key means.
var _held := {}
var _ids := {}
var _has_events := false
var _newest_tick := -1
var _frame_is_due := false


func _init(game_type: GDScript, hello: Dictionary, probes: Probes, errors: ScriptErrors) -> void:
	_game_type = game_type
	_hello = hello
	_probes = probes
	_errors = errors


func _ready() -> void:
	if not ProjectSettings.get_setting_with_override("application/run/flush_stdout_on_print"):
		printerr("netinput cannot drive this build: turn on application/run/flush_stdout_on_print")
		get_tree().quit(1)
		return
	OS.low_processor_usage_mode_sleep_usec = 0
	Engine.max_fps = 0
	Engine.print_to_stdout = true
	# The main scene is not ready until a frame has begun.
	await get_tree().physics_frame
	_requests = Requests.new()
	var buffers: bool = _hello.get("buffers", false)
	while not _requests.has_ended:
		for request: Dictionary in _requests.take():
			var op: String = request["op"]
			_unanswered = request["id"]
			# In play, frames pass between new ticks but not within a rollback. So it is here.
			if _frame_is_due and (op == "step" or op == "load"):
				_frame_is_due = false
				await get_tree().physics_frame
			if request.has("fault"):
				_reply(_error(str(request["fault"])))
			elif op == "step":
				_reply(await _step(request))
			else:
				_reply(await _answer(op, request))
			if not buffers:
				_send_replies()
		_send_replies()
	get_tree().quit()


## If the game quits by itself, that is an error. netinput then ends the input, and so the thread.
func _exit_tree() -> void:
	if _requests and not _requests.has_ended:
		_reply(_error("The game quit while netinput was driving it"))
		_send_replies()
		while not _requests.has_ended:
			_requests.take()


func _reply(members: String) -> void:
	if _errors.first:
		members = _error(_errors.first)
		_errors.first = ""
	_replies.append('{"netinput":' + str(_unanswered) + members + "}")


func _send_replies() -> void:
	if _replies:
		print("\n".join(_replies))
		_replies.clear()


## The reply's members, each after a comma.
func _answer(op: String, request: Dictionary) -> String:
	match op:
		"hello":
			return _greet()
		"start":
			return await _start(request)
		"checksum", "state":
			return _report(op)
		"export":
			return _member("state", _json.typed(_game.call(&"state")))
		"save":
			_saves[request.save] = _game.call(&"save_state")
		"load":
			if not _saves.has(request.save):
				return _error("There is no save %d" % request.save)
			_game.call(&"load_state", _saves[request.save])
		"forget":
			_saves.erase(request.save)
		_:
			return UNSUPPORTED
	return ""


func _greet() -> String:
	var methods := _game_type.get_script_method_list().map(func(it: Dictionary) -> String: return it.name)
	for required: String in ["start", "step"]:
		if required not in methods:
			return _error("%s has no method `%s`" % [_game_type.resource_path, required])
	var can := CAPABILITIES.keys().filter(func(it: String) -> bool: return CAPABILITIES[it].all(methods.has))
	return ',"hello":' + _json.plain(_hello.merged({"version": 1, "numbers": "tagged", "can": can}))


func _start(request: Dictionary) -> String:
	_saves.clear()
	_held.clear()
	_ids.clear()
	_turn = Turn.new()
	_newest_tick = -1
	_frame_is_due = false
	if _game is Node:
		_game.free()
	_game = _game_type.new()
	var node := _game as Node
	if node:
		node.name = "Match"
		add_child(node)
	var failure: Variant = await _game.call(&"start", request.get("setup"), request.get("local_player"))
	if failure is String and failure:
		return _error(str(failure))
	if request.has("resume"):
		_take_inputs(request)
		_game.call(&"resume", request.resume)
	return ""


func _step(request: Dictionary) -> String:
	var tick: int = request.tick
	_turn.tick = tick
	_turn.is_rerun = tick <= _newest_tick
	if tick > _newest_tick:
		_newest_tick = tick
		_frame_is_due = _game is Node
	_take_inputs(request)
	if _has_events or request.has("guessed") or request.has("presence") or request.has("commands"):
		_take_events(request)
	var wants_probes: bool = request.get("probes", false)
	if wants_probes:
		_probes.take()
		_probes.listeners += 1
	if request.has("break") and EngineDebugger.is_active():
		# `netinput-replay debug` stops here, just before the bad tick.
		breakpoint
	var failure: Variant = await _game.call(&"step", _turn)
	var members := ""
	if wants_probes:
		_probes.listeners -= 1
		members = _probes.take()
	if failure is String and failure:
		return _error(str(failure))
	var then: String = request.get("then", "")
	return members + _report(then) if then else members


func _take_inputs(request: Dictionary) -> void:
	# A game may keep the last tick's inputs, so each tick gets a dictionary of its own.
	var inputs := _turn.inputs.duplicate()
	_turn.inputs = inputs
	if request.has("players"):
		_ids.clear()
		inputs.clear()
		for id: Variant in request.players:
			_ids[str(id)] = id
			inputs[id] = _held.get(str(id))
	var sent: Dictionary = request.get("inputs", {})
	for key: String in sent:
		var input: Variant = sent[key]
		_held[key] = input
		if _ids.has(key):
			inputs[_ids[key]] = input
		elif key == "server":
			_turn.server = input
	var changes: Dictionary = request.get("changes", {})
	for key: String in changes:
		var before: Dictionary = _held[key]
		var members: Dictionary = changes[key]
		var input := before.merged(members, true)
		input.make_read_only()
		_held[key] = input
		inputs[_ids[key]] = input


func _take_events(request: Dictionary) -> void:
	_turn.guessed = request.get("guessed", [])
	_turn.commands = request.get("commands", [])
	_turn.joined = []
	_turn.left = []
	for change: Dictionary in request.get("presence", []):
		var players := _turn.joined if change.joined else _turn.left
		players.append(change.player)
	_has_events = _turn.guessed or _turn.commands or _turn.joined or _turn.left


func _report(what: String) -> String:
	if not _game.has_method(what):
		return UNSUPPORTED
	var value: Variant = _game.call(what)
	return ',"' + what + '":' + str(value) if value is int else _member(what, _json.plain(value))


func _member(key: String, written: String) -> String:
	return _error("The %s has %s" % [key, _json.refusal]) if _json.refusal else ',"%s":%s' % [key, written]


func _error(message: String) -> String:
	return ',"error":' + _json.quoted(message)
