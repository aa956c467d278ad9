extends Node
## Hurts the guest now and then. With TRAP_BUG set it does not save its timer, so the first field
## to differ is another node's.

const Fighter := preload("fighter.gd")

var random := RandomNumberGenerator.new()

var _timer := 0


func _network_process(_inputs: Dictionary) -> void:
	_timer += 1
	if _timer % 20 == 0:
		var guest: Fighter = $"../Guest"
		guest.health -= random.randi_range(1, 100)


func _save_state() -> Dictionary:
	if OS.has_environment("TRAP_BUG"):
		return {"random": random.state}
	return {"random": random.state, "timer": _timer}


func _load_state(state: Dictionary) -> void:
	random.state = state.random
	_timer = state.get("timer", _timer)
