extends RefCounted
## The probes of the tick that is running, kept as JSON so that later changes do not reach them.

const JsonWriter := preload("json_writer.gd")

## How many logs and requests want probes now.
var listeners := 0

var _written := PackedStringArray()
var _json := JsonWriter.new()


## `file` is empty where the place is not known.
func add(name: String, value: Variant, file: String, line: int) -> void:
	var text := '{"name":' + _json.quoted(name)
	if file:
		text += ',"file":%s,"line":%d' % [_json.quoted(file.trim_prefix("res://")), line]
	if typeof(value) != TYPE_NIL:
		var written := _json.plain(value)
		text += ',"value":' + (_json.quoted(_json.refusal) if _json.refusal else written)
	_written.append(text + "}")


## The probes since the last call, as a member to append to a JSON object.
func take() -> String:
	var member := ',"probes":[' + ",".join(_written) + "]"
	_written.clear()
	return member
