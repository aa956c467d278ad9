extends RefCounted
## Opens the scene of a recorded match, for the bridges.

const SETUP_METHOD := "setup_match_for_replay"
const MISSING_NODE := "The match had the node %s, which the replay lacks. Make it in the scene's %s"


## Whether a path from a trace names a scene of this project. Any other could run a stranger's script.
static func is_own(path: String) -> bool:
	var is_inside := path.begins_with("res://") and not path.contains("..")
	return is_inside and path.get_extension() in ["tscn", "scn"] and ResourceLoader.exists(path)


## Makes a fresh copy of a scene the current one. Returns what went wrong, if anything did.
static func open(tree: SceneTree, path: String) -> String:
	if not is_own(path) or tree.change_scene_to_file(path) != OK:
		return "The match was played in `%s`, which is not a scene of this project" % path
	await tree.scene_changed
	return ""


static func current_path(tree: SceneTree) -> String:
	return tree.current_scene.scene_file_path if tree.current_scene else ""
