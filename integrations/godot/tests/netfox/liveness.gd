extends Node
## A stand-in for netfox's RollbackLivenessServer, for a game that despawns nothing.


func is_alive(_node: Node, _tick: int) -> bool:
	return true
