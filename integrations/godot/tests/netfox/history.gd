extends Node
## A stand-in for netfox's NetworkHistoryServer: each node's states and inputs, by tick.

const Snapshot := preload("data/snapshot.gd")

var _rb_state_properties := Pool.new()
var _rb_input_properties := Pool.new()
var _rb_state_history := Values.new()
var _rb_input_history := Values.new()
var _rb_input_snapshots := Snapshots.new()
@warning_ignore("unused_private_class_variable")
var _rb_state_snapshots := Snapshots.new()


class Pool:
	var properties := {}

	func get_subjects() -> Array:
		return properties.keys()

	func get_properties_of(node: Node) -> Array:
		return properties[node]


class Values:
	var by_node: Dictionary[Node, Dictionary] = {}

	func erase_subject(node: Node) -> void:
		by_node.erase(node)

	func ensure_snapshot(tick: int, node: Node, _carries: bool) -> Dictionary:
		var by_tick: Dictionary = by_node.get_or_add(node, {})
		return by_tick.get_or_add(tick, {})

	func latest(node: Node, tick: int) -> int:
		while tick >= 0 and not (by_node.has(node) and by_node[node].has(tick)):
			tick -= 1
		return tick

	func restore(tick: int) -> void:
		for node: Node in by_node:
			var values: Dictionary = by_node[node].get(latest(node, tick), {})
			for property: NodePath in values:
				node.set_indexed(property, values[property])


class Snapshots:
	var by_tick := {}

	func set_at(tick: int, snapshot: Snapshot) -> void:
		by_tick[tick] = snapshot

	func clear() -> void:
		by_tick.clear()


func register(node: Node, state: Array, input_node: Node, input: Array) -> void:
	_rb_state_properties.properties[node] = state
	_rb_input_properties.properties[input_node] = input


func deregister(node: Node, input_node: Node) -> void:
	_rb_state_properties.properties.erase(node)
	_rb_input_properties.properties.erase(input_node)
	_rb_state_history.erase_subject(node)
	_rb_input_history.erase_subject(input_node)


func receive_input(node: Node, tick: int, values: Dictionary) -> void:
	_rb_input_history.ensure_snapshot(tick, node, false).merge(values)
	var snapshot: Snapshot = _rb_input_snapshots.by_tick.get_or_add(tick, Snapshot.new(tick))
	snapshot.set_auth(node, true)


func restore(tick: int) -> void:
	_rb_input_history.restore(tick)
	_rb_state_history.restore(tick)


func push_rollback_state(node: Node, tick: int) -> void:
	for property: NodePath in _rb_state_properties.get_properties_of(node):
		_rb_state_history.ensure_snapshot(tick, node, false)[property] = node.get_indexed(property)


func get_input_age_for(nodes: Array, tick: int) -> int:
	var node: Node = nodes[0]
	var latest := _rb_input_history.latest(node, tick)
	return tick - latest if latest >= 0 else -1


func _get_rollback_input_snapshot(tick: int) -> Snapshot:
	return _rb_input_snapshots.by_tick.get(tick)
