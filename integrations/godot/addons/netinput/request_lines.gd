extends RefCounted
## The lines of standard input.

## Godot cuts a line at this many bytes, and by default at 1,023. Only the part in use costs memory.
const MAX_LINE := 1 << 24
const CHUNK := 1 << 16
const NEWLINE := 10

## Gives whatever bytes have come, and none at the end. On Windows no call of Godot's reads a line:
## a read can hold several or part of one. Elsewhere this call would wait for a whole chunk.
var read_chunk := OS.read_buffer_from_stdin.bind(CHUNK) if OS.has_feature("windows") else Callable()

var _bytes := PackedByteArray()
var _start := 0


## Waits for the next line. It is empty once the input has ended.
func next() -> String:
	if read_chunk.is_null():
		return OS.read_string_from_stdin(MAX_LINE)
	var end := _bytes.find(NEWLINE, _start)
	if end < 0:
		_bytes = _bytes.slice(_start)
		_start = 0
	while end < 0:
		var chunk: PackedByteArray = read_chunk.call()
		if chunk.is_empty():
			return ""
		_bytes.append_array(chunk)
		end = _bytes.find(NEWLINE, _bytes.size() - chunk.size())
	var line := _bytes.slice(_start, end).get_string_from_utf8()
	_start = end + 1
	return line
