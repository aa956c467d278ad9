@tool
extends EditorPlugin
## Adds the NetInput autoload, and shows the add-on's settings in the editor.

const Settings := preload("settings.gd")


func _enter_tree() -> void:
	for setting: String in Settings.DEFAULTS:
		if not ProjectSettings.has_setting(setting):
			ProjectSettings.set_setting(setting, Settings.DEFAULTS[setting])
		ProjectSettings.set_initial_value(setting, Settings.DEFAULTS[setting])
		ProjectSettings.set_as_basic(setting, true)


func _enable_plugin() -> void:
	var script: Script = get_script()
	add_autoload_singleton("NetInput", script.resource_path.get_base_dir().path_join("netinput.gd"))


func _disable_plugin() -> void:
	remove_autoload_singleton("NetInput")
