extends Node2D
## A player's node. Its `_glow` is local, so it differs between runs and must raise no alarm.

var health := 1000

var _glow := randf()


func _network_process(input: Dictionary) -> void:
	position += input.get(0, Vector2.ZERO)


func _save_state() -> Dictionary:
	return {"position": position, "health": health, "_glow": _glow}


func _load_state(state: Dictionary) -> void:
	position = state.position
	health = state.health
	_glow = state["_glow"]
