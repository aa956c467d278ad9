extends RefCounted
## Runs one tick as SyncManager does, with a probe after each node's call that holds what the call
## changed. So the first probe that differs names the node at fault, even if it wrote to another.

const Probes := preload("../probes.gd")

const PHASES: Array[String] = ["_network_preprocess", "_network_process", "_network_postprocess"]

var _manager: Node
var _probes: Probes
## Each node's state after the last call, as bytes, which later changes do not reach.
var _last_states := {}


func _init(manager: Node, probes: Probes) -> void:
	_manager = manager
	_probes = probes


func process(input_frame: Object) -> void:
	_changed_states()
	var nodes := _manager.get_tree().get_nodes_in_group(&"network_sync")
	nodes.reverse()
	for phase: String in PHASES:
		for node: Node in nodes:
			if node.has_method(phase) and node.is_inside_tree() and not node.is_queued_for_deletion():
				var path := str(node.get_path())
				var inputs: Dictionary = input_frame.call(
					&"get_player_input", node.get_multiplayer_authority()
				)
				node.call(phase, inputs.get(path, {}))
				_add_probe(path, node, phase)


func _changed_states() -> Dictionary:
	var states: Dictionary = _manager.call(&"_clean_data_for_hashing", _manager.call(&"_call_save_state"))
	var changed := {}
	for path: String in states:
		var bytes := var_to_bytes(states[path])
		if _last_states.get(path) != bytes:
			_last_states[path] = bytes
			changed[path] = states[path]
	return changed


## The probe's place is where the node's script, or one that it extends, declares the method.
func _add_probe(path: String, node: Node, method: String) -> void:
	var declaration := RegEx.create_from_string("(?m)^func\\s+%s\\b" % method)
	var script: Script = node.get_script()
	while script:
		var found := declaration.search(script.source_code)
		if found:
			var line := script.source_code.left(found.get_start()).count("\n") + 1
			_probes.add(path, _changed_states(), script.resource_path, line)
			return
		script = script.get_base_script()
	_probes.add(path, _changed_states(), "", 0)
