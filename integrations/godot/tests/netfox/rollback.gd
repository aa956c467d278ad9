extends Node
## A stand-in for netfox's NetworkRollback. As there, a node whose input is late is not simulated.

signal before_loop
signal on_prepare_tick(tick: int)
signal after_prepare_tick(tick: int)
signal on_record_tick(tick: int)
signal after_loop

const History := preload("history.gd")
const Snapshot := preload("data/snapshot.gd")

var history_limit := 16
## The earliest tick for which an input has come since the last loop.
var earliest_input := 1 << 62
var tick: int:
	get:
		return _tick

var _tick := 0
var _resim_from := 0
var _is_rollback := false

@onready var _history: History = get_node("/root/NetworkHistoryServer")


func is_rollback() -> bool:
	return _is_rollback


func _rollback() -> void:
	var end: int = get_node("/root/NetworkTime").get(&"tick")
	_resim_from = mini(earliest_input, end - 1)
	earliest_input = 1 << 62
	before_loop.emit()
	_is_rollback = true
	for running: int in range(_resim_from, end):
		_tick = running
		on_prepare_tick.emit(running)
		_history.restore(running)
		after_prepare_tick.emit(running)
		var snapshot: Snapshot = _history.call(&"_get_rollback_input_snapshot", running)
		var nodes := get_tree().get_nodes_in_group(&"simulated")
		for node: Node in nodes:
			if snapshot and node.get(&"reins") in snapshot.arrived:
				get_node("/root/RollbackSimulationServer").call(&"simulate", node, running)
		on_record_tick.emit(running + 1)
		for node: Node in nodes:
			_history.push_rollback_state(node, running + 1)
	after_loop.emit()
	_is_rollback = false
