extends RefCounted
## The add-on's project settings.

const FOLDER := "netinput/logs/folder"
const PROBES := "netinput/logs/keep_probes"
const STATES := "netinput/automatic_recording/keep_states"
const AUTOMATIC := "netinput/automatic_recording/enabled"
const IN_RELEASE := "netinput/automatic_recording/in_release_builds"

const DEFAULTS: Dictionary[String, Variant] = {
	FOLDER: "user://netinput",
	PROBES: false,
	AUTOMATIC: true,
	IN_RELEASE: false,
	STATES: true,
}


static func value(setting: String) -> Variant:
	return ProjectSettings.get_setting(setting, DEFAULTS[setting])


static func records_automatically() -> bool:
	return value(AUTOMATIC) and (OS.is_debug_build() or value(IN_RELEASE))


static func game_name() -> String:
	var name: String = ProjectSettings.get_setting("application/config/name")
	return name if name else "godot"


## The project's version as the `build` of a header or a hello. It is empty if there is none.
static func build() -> Dictionary:
	var version: String = ProjectSettings.get_setting("application/config/version")
	return {"build": version} if version else {}
