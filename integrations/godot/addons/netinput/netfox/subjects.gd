extends RefCounted
## The nodes whose properties netfox rolls back, as the recorder and the replay both see them.

## The key of a node's input that says how many ticks old it is: 0 if it came for this very tick,
## and -1 if none has come. netfox does not simulate a node whose input is late.
const AGE := "$age"

var _root: Node
var _history: Node
var _liveness: Node
var _rollback: Node
## The first tick of each node that a tick spawned, by its instance id. A replay spawns these too.
var _spawn_ticks: Dictionary[int, int] = {}


func _init(tree: SceneTree) -> void:
	_root = tree.root
	_history = _root.get_node("NetworkHistoryServer")
	_liveness = _root.get_node("RollbackLivenessServer")
	_rollback = _root.get_node("NetworkRollback")
	tree.node_added.connect(_on_node_added)
	tree.node_removed.connect(_on_node_removed)


func with_state() -> Array:
	return _pool(&"_rb_state_properties").call(&"get_subjects")


func with_input() -> Array:
	return _pool(&"_rb_input_properties").call(&"get_subjects")


func was_spawned_by_a_tick(node: Node) -> bool:
	return _spawn_ticks.has(node.get_instance_id())


## The state of the match after a tick. `first_ticks` has, by path, the nodes that no tick spawned.
func state_after(tick: int, first_ticks: Dictionary) -> Dictionary:
	var states := {}
	for node: Node in with_state():
		var path := str(node.get_path())
		var first: int = _spawn_ticks.get(node.get_instance_id(), first_ticks.get(path, tick + 1))
		if first <= tick and _liveness.call(&"is_alive", node, tick):
			states[path] = state_of(node)
	return states


func state_of(node: Node) -> Dictionary:
	return _properties(node, &"_rb_state_properties")


func input_of(node: Node, tick: int) -> Dictionary:
	var input := _properties(node, &"_rb_input_properties")
	input[AGE] = _history.call(&"get_input_age_for", [node], tick)
	return input


## Sets only the properties that netfox has for the node, so that a trace can set no other.
func apply(node: Node, values: Dictionary, pool: StringName) -> void:
	for property: NodePath in _pool(pool).call(&"get_properties_of", node):
		var key := str(property).trim_prefix(":")
		if values.has(key):
			node.set_indexed(property, values[key])


func _properties(node: Node, pool: StringName) -> Dictionary:
	var values := {}
	for property: NodePath in _pool(pool).call(&"get_properties_of", node):
		values[str(property).trim_prefix(":")] = node.get_indexed(property)
	return values


func _pool(name: StringName) -> Object:
	return _history.get(name)


func _on_node_added(node: Node) -> void:
	if _rollback.call(&"is_rollback"):
		_spawn_ticks[node.get_instance_id()] = _rollback.get(&"tick") + 1


func _on_node_removed(node: Node) -> void:
	_spawn_ticks.erase(node.get_instance_id())
