extends RefCounted
## netinput's requests, with the game's values in them made ready. A thread reads ahead, because in
## GDScript reading a step can take half as long as running it.

const RequestLines := preload("request_lines.gd")
const ValueReader := preload("value_reader.gd")

## The keys of a request that hold the game's own values, besides `inputs` and `changes`.
const VALUE_KEYS: Array[String] = [
	"setup", "local_player", "resume", "players", "guessed", "presence", "commands"
]
## The thread rests while this many requests are waiting.
const MAX_BATCH := 256

## Whether the input has ended, and every request has been taken.
var has_ended := false

var _thread := Thread.new()
var _queue: Array[Dictionary] = []
var _queue_lock := Mutex.new()
var _queue_has_some := Semaphore.new()
var _queue_has_room := Semaphore.new()


func _init() -> void:
	_thread.start(_read_all)


## Waits for requests, and takes all that have come. One has a `fault` if a value in it could not be made.
func take() -> Array[Dictionary]:
	_queue_has_some.wait()
	_queue_lock.lock()
	var batch := _queue
	_queue = []
	_queue_lock.unlock()
	if batch.size() == MAX_BATCH:
		_queue_has_room.post()
	if batch[-1].is_empty():
		batch.pop_back()
		has_ended = true
		_thread.wait_to_finish()
	return batch


func _read_all() -> void:
	var lines := RequestLines.new()
	var parser := JSON.new()
	var reader := ValueReader.new()
	var line := lines.next()
	while line and parser.parse(line) == OK:
		var request: Dictionary = parser.data
		_read_values(request, reader)
		_add(request)
		line = lines.next()
	if line:
		printerr("netinput's request is not JSON, or has over %d bytes" % RequestLines.MAX_LINE)
	_add({})


func _read_values(request: Dictionary, reader: ValueReader) -> void:
	for key: String in request:
		if key in VALUE_KEYS:
			request[key] = reader.read(request[key])
	var inputs: Dictionary = request.get("inputs", {})
	for player: String in inputs:
		inputs[player] = reader.read(inputs[player])
		if inputs[player] is Dictionary:
			# An input is given again on later ticks, so a change to it would be one to the trace.
			var input: Dictionary = inputs[player]
			input.make_read_only()
	var changes: Dictionary = request.get("changes", {})
	for player: String in changes:
		changes[player] = reader.read(changes[player])
	if reader.fault:
		request["fault"] = reader.fault
		reader.fault = ""


## An empty request stands for the end.
func _add(request: Dictionary) -> void:
	_queue_lock.lock()
	_queue.append(request)
	var waiting := _queue.size()
	_queue_lock.unlock()
	if waiting == 1:
		_queue_has_some.post()
	if waiting == MAX_BATCH:
		_queue_has_room.wait()
