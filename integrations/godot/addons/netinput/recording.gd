extends RefCounted
## The log of one match, from NetInput.record. Each line is flushed, so a crash loses none.
##
## A fault never stops the game. It is pushed as an error and kept in `error`, and the log ends
## there.

const JsonWriter := preload("json_writer.gd")
const Probes := preload("probes.gd")
const Settings := preload("settings.gd")

const HEADER_KEYS: Array[String] = ["setup", "players", "local_player", "build"]
const ID_LISTS: Array[String] = ["guessed", "join", "leave"]

## Where the log is, as a path for the command line.
var path := ""
## Why the log ended early. It is empty while all is well.
var error := ""

var _file: FileAccess
var _json := JsonWriter.new()
var _probes: Probes
var _next_tick := 0
## The last input of each player as bytes, since `==` takes -0.0 for 0.0.
var _last_inputs := {}


## `options` are those of NetInput.record.
func _init(game: String, tick_rate: float, options: Dictionary, probes: Probes) -> void:
	var header := {"game": game, "tick_rate": tick_rate, "os": OS.get_name().to_lower()}
	header.arch = Engine.get_architecture_name()
	header.merge(Settings.build())
	for key: String in options:
		if key in HEADER_KEYS:
			header[key] = options[key]
		elif key not in ["path", "probes"]:
			_fail("record has no option `%s`" % key)
			return
	var setup := _json.typed(header.get("setup"))
	if _json.refusal:
		_fail("the set-up has " + _json.refusal)
		return
	header.erase("setup")
	_open(str(options.path) if options.has("path") else _new_path(header.get("local_player")))
	_write(_json.plain(header).trim_suffix("}") + ',"setup":' + setup + "}")
	if _file and options.get("probes", Settings.value(Settings.PROBES)):
		_probes = probes
		_probes.listeners += 1


## Adds a tick that has just run: each player's input by id, and the checksum or state after it.
## With rollback, call it for every run of every tick, and `confirm` those that are final.
##
## `events` can have `guessed`, `join` and `leave`, which list players, and `commands`, which lists
## dictionaries with a `player` and a `value`.
func tick(
	number: int, inputs: Dictionary, checksum: Variant = null, state: Variant = null, events: Dictionary = {}
) -> void:
	if not _file:
		return
	if number != _next_tick or events.get("join"):
		_last_inputs.clear()
	_next_tick = number + 1
	var line := '{"tick":' + str(number) + ',"inputs":{' + _changed_inputs(inputs) + "}"
	if checksum is int:
		line += ',"checksum":' + str(checksum)
	elif checksum != null:
		line += ',"checksum":' + _json.plain(checksum)
	if state != null:
		line += ',"state":' + _checked(_json.plain(state), "the state")
	if events:
		line += _event_members(events)
	if _probes:
		line += _probes.take()
	_write(line + "}")


## No tick up to this one will run again. Call it after the rollback that corrects them.
func confirm(number: int) -> void:
	if number >= 0:
		_write('{"confirm":%d}' % number)


## The game found that it disagrees with a peer about the state after this tick.
func desync(number: int) -> void:
	_write('{"desync":%d}' % number)


## Marks the last tick with a note.
func note(text: String) -> void:
	_write('{"note":%s}' % _json.quoted(text))


func close() -> void:
	_file = null
	if _probes:
		_probes.listeners -= 1
		_probes.take()
		_probes = null


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _probes:
		_probes.listeners -= 1


func _changed_inputs(inputs: Dictionary) -> String:
	var text := ""
	for player: Variant in inputs:
		var input: Variant = inputs[player]
		var bytes := var_to_bytes(input)
		if _last_inputs.get(player) == bytes:
			continue
		_last_inputs[player] = bytes
		var key := '"' + str(player) + '":' if player is int else _json.quoted(str(player)) + ":"
		text += ("," + key if text else key) + _json.typed(input)
		if _json.refusal:
			_fail("the input of %s has %s" % [player, _json.refusal])
	return text


func _event_members(events: Dictionary) -> String:
	var text := ""
	for key: String in events:
		if key in ID_LISTS:
			text += ',"%s":%s' % [key, _json.plain(events[key])] if events[key] else ""
		elif key == "commands":
			var commands: Array = []
			for command: Dictionary in events[key]:
				commands.append({"player": command.player, "value": command.value})
			text += ',"commands":' + _checked(_json.typed(commands), "a command") if commands else ""
		else:
			_fail("a tick has no event `%s`" % key)
	return text


func _checked(text: String, what: String) -> String:
	if _json.refusal:
		_fail("%s has %s" % [what, _json.refusal])
	return text


func _new_path(local_player: Variant) -> String:
	var name := Time.get_datetime_string_from_system().replace(":", "")
	if local_player != null:
		name += "-player-" + str(local_player).validate_filename()
	var stem := str(Settings.value(Settings.FOLDER)).path_join(name)
	var new_path := stem + ".jsonl"
	var copy := 1
	while FileAccess.file_exists(new_path):
		copy += 1
		new_path = "%s-%d.jsonl" % [stem, copy]
	return new_path


func _open(wanted: String) -> void:
	path = ProjectSettings.globalize_path(wanted)
	if FileAccess.file_exists(path):
		_fail(path + " is there already")
		return
	if path.get_base_dir():
		DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	_file = FileAccess.open(path, FileAccess.WRITE)
	if not _file:
		_fail("%s cannot be written: %s" % [path, error_string(FileAccess.get_open_error())])


func _write(line: String) -> void:
	if not _file:
		return
	if _file.store_string(line + "\n"):
		_file.flush()
	else:
		_fail(path + " cannot be written")


func _fail(reason: String) -> void:
	if error:
		return
	error = "netinput is not recording, because " + reason
	push_error(error)
	note(error)
	close()
