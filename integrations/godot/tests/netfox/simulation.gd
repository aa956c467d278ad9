extends Node
## A stand-in for netfox's RollbackSimulationServer, which knows whether a node has run a tick before.

var _simulated_ticks := {}


func simulate(node: Node, tick: int) -> void:
	var ticks: Array = _simulated_ticks.get_or_add(node, [])
	node.call(&"_rollback_tick", tick, tick not in ticks)
	ticks.append(tick)


func deregister_node(node: Node) -> void:
	_simulated_ticks.erase(node)
