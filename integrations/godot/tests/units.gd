extends RefCounted
## What no replay shows: the spelling of states, a log's refusals, and reading as on Windows.

const JsonWriter := preload("../addons/netinput/json_writer.gd")
const MatchScene := preload("../addons/netinput/match_scene.gd")
const RequestLines := preload("../addons/netinput/request_lines.gd")
const ValueReader := preload("../addons/netinput/value_reader.gd")

var _folder: String


class Link:
	var next: Link
	@warning_ignore("unused_private_class_variable")
	var _hidden := 7


func run(folder: String) -> void:
	_folder = folder
	for method: Dictionary in get_method_list():
		var name: String = method.name
		if name.begins_with("test_"):
			call(name)


func test_a_state_is_spelt_without_types() -> void:
	var state := {"at": Vector2(0.5, -2), 3: PackedInt32Array([1]), &"mode": &"idle", "odd": [NAN, -INF]}
	var expected := '{"at":{"x":0.5,"y":-2.0},"#3":[1],"mode":"idle","odd":[NaN,-Infinity]}'
	assert(JsonWriter.new().plain(state) == expected)


func test_a_state_shows_private_variables_and_survives_a_cycle() -> void:
	var link := Link.new()
	link.next = link
	assert(JsonWriter.new().plain(link) == '{"next":{"$object":0},"_hidden":7}')
	link.next = null


func test_a_state_shows_a_generators_position() -> void:
	var random := RandomNumberGenerator.new()
	random.state = 1 << 60
	assert(JsonWriter.new().plain(random).contains('"state":1152921504606846976'))


func test_a_list_that_holds_itself_is_refused() -> void:
	var list := []
	list.append(list)
	var json := JsonWriter.new()
	json.plain(list)
	list.clear()
	assert(json.refusal.begins_with("more than 100 levels of nesting"))


func test_an_object_in_an_input_ends_the_log_and_is_named() -> void:
	var recording := _record("object.jsonl")
	recording.tick(0, {1: {"aim": 1}})
	recording.tick(1, {1: {"aim": [0, Link.new()]}})
	recording.tick(2, {1: {"aim": 2}})
	assert(recording.error.ends_with("the input of 1 has a value of type Object at aim[1]"))
	assert(_lines(recording).slice(1) == ['{"tick":0,"inputs":{"1":{"aim":1}}}', _note(recording.error)])


func test_an_existing_file_is_kept() -> void:
	var first := _record("kept.jsonl")
	first.note("first")
	assert(_record("kept.jsonl").error.ends_with("kept.jsonl is there already"))
	assert(_lines(first)[1] == _note("first"))


func test_two_logs_of_one_second_get_two_files() -> void:
	var first := NetInput.record("units", 60)
	var second := NetInput.record("units", 60)
	assert(not first.error and not second.error and first.path != second.path)


func test_a_misspelt_key_is_an_error() -> void:
	assert(NetInput.record("units", 60, {"set_up": 1}).error.ends_with("no option `set_up`"))
	var recording := _record("misspelt.jsonl")
	recording.tick(0, {}, null, null, {"guesses": [1]})
	assert(recording.error.ends_with("no event `guesses`"))


func test_an_unchanged_input_is_left_out_unless_the_tick_goes_back() -> void:
	var recording := _record("repeats.jsonl")
	for tick: int in [0, 1, 1]:
		recording.tick(tick, {1: 5})
	assert(_lines(recording).slice(2) == ['{"tick":1,"inputs":{}}', '{"tick":1,"inputs":{"1":5}}'])


func test_a_log_keeps_a_probe_as_it_was_when_called() -> void:
	var recording := NetInput.record("units", 60, {"path": _folder.path_join("probes.jsonl"), "probes": true})
	var list := [1]
	var line: int = get_stack()[0].line + 1
	NetInput.probe("list", list)
	list.append(2)
	recording.tick(0, {})
	recording.close()
	var expected := '"probes":[{"name":"list","file":"tests/units.gd","line":%d,"value":[1]}]}' % line
	assert(str(_lines(recording)[1]).ends_with(expected))
	assert(NetInput.probes.listeners == 0)


func test_a_probe_can_name_its_callers_line() -> void:
	var recording := NetInput.record("units", 60, {"path": _folder.path_join("caller.jsonl"), "probes": true})
	var roll := func() -> void: NetInput.probe("roll", null, 2)
	var line: int = get_stack()[0].line + 1
	roll.call()
	recording.tick(0, {})
	recording.close()
	assert(str(_lines(recording)[1]).ends_with('"line":%d}]}' % line))


func test_lines_are_whole_however_the_reads_cut_them() -> void:
	var bytes := "é😀\nsecond\nthird\n".to_utf8_buffer()
	for size: int in range(1, bytes.size() + 1):
		var starts := range(0, bytes.size(), size)
		var chunks := starts.map(func(start: int) -> PackedByteArray: return bytes.slice(start, start + size))
		chunks.append(PackedByteArray())
		var lines := RequestLines.new()
		lines.read_chunk = func() -> PackedByteArray: return chunks.pop_front()
		assert([lines.next(), lines.next(), lines.next(), lines.next()] == ["é😀", "second", "third", ""])


func test_a_trace_can_make_no_object() -> void:
	var reader := ValueReader.new()
	assert(reader.read({"$type": "Object", "value": "res://example/main.gd"}) == null)
	assert(reader.fault.contains("of type Object"))


func test_a_trace_can_open_no_scene_outside_the_project() -> void:
	assert(MatchScene.is_own("res://example/main.tscn"))
	var outside := ProjectSettings.globalize_path("res://example/main.tscn")
	for path: String in [outside, "res://example/../example/main.tscn", "res://example/main.gd", ""]:
		assert(not MatchScene.is_own(path))


func _record(name: String) -> NetInput.Recording:
	return NetInput.record("units", 60, {"path": _folder.path_join(name)})


func _lines(recording: NetInput.Recording) -> Array:
	return Array(FileAccess.get_file_as_string(recording.path).split("\n", false))


func _note(text: String) -> String:
	return '{"note":"%s"}' % text
