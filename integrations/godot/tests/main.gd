extends Node
## Serves the script that is named after `--`, or else calls its `run` with the other arguments:
##     godot --headless tests/main.tscn -- tests/echo.gd

const ScriptErrors := preload("../addons/netinput/script_errors.gd")


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	var script: GDScript = load("res://" + arguments[0])
	if not script.can_instantiate():
		get_tree().quit(1)
		return
	var buffers := arguments.erase("buffers")
	if NetInput.is_driven():
		var hello := {"reusable": true, "buffers": buffers}
		NetInput.serve(arguments[0].get_file().get_basename(), script, hello)
		return
	var errors := ScriptErrors.new()
	OS.add_logger(errors)
	var subject: Object = script.new()
	await subject.callv(&"run", arguments.slice(1))
	if subject is Node:
		subject.free()
	OS.remove_logger(errors)
	get_tree().quit(1 if errors.first else 0)
