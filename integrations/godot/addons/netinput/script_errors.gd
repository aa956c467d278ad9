extends Logger
## Keeps the first script error. Godot only prints one and plays on, which could pass for a sound run.

## The error with its place. It is empty while there has been none.
var first := ""


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	if error_type == ERROR_TYPE_SCRIPT and not first:
		first = "%s:%d: %s" % [file.trim_prefix("res://"), line, rationale if rationale else code]
