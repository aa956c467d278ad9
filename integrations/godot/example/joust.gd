extends RefCounted
## The example's match: knights ride about and lunge at each other, while they have the stamina.
##
## With JOUST_BUG set in the environment, a load forgets the stamina.

const LUNGE_COST := 30
const REACH := 150.0

var _knights: Array[Dictionary] = []
var _random := RandomNumberGenerator.new()


func start(setup: Dictionary, _local_player: Variant) -> void:
	_random.seed = setup.seed
	for place: Vector2 in setup.places:
		_knights.append({"position": place, "stamina": 100, "score": 0})


func step(turn: NetInput.Turn) -> void:
	advance(turn.inputs.values())


## Runs a tick, with an input for each knight.
func advance(inputs: Array) -> void:
	for slot: int in _knights.size():
		var knight := _knights[slot]
		var rein: Vector2 = inputs[slot].rein
		knight.position += rein * 1.5
		var stamina: int = knight.stamina
		knight.stamina = mini(stamina + 1, 100)
		NetInput.probe("stamina", knight.stamina)
		if inputs[slot].lunge and stamina >= LUNGE_COST:
			knight.stamina -= LUNGE_COST
			_lunge(knight, _knights[1 - slot])


func checksum() -> int:
	return hash(state())


func state() -> Dictionary:
	return {"knights": _knights, "random": _random.state}


func save_state() -> Dictionary:
	return state().duplicate(true)


func load_state(saved: Dictionary) -> void:
	_random.state = saved.random
	for slot: int in _knights.size():
		var knight: Dictionary = saved.knights[slot]
		_knights[slot].position = knight.position
		_knights[slot].score = knight.score
		if not OS.has_environment("JOUST_BUG"):
			_knights[slot].stamina = knight.stamina


func resume(saved: Dictionary) -> void:
	load_state(saved)


func _lunge(knight: Dictionary, foe: Dictionary) -> void:
	var gap: Vector2 = foe.position - knight.position
	var roll := _random.randi_range(1, 6)
	NetInput.probe("roll", roll)
	if gap.length() < REACH:
		knight.score += roll
