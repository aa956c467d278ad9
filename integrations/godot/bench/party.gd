extends RefCounted
## The party workload of docs/performance.md: 100 bodies, and four players whose sticks turn on half
## the ticks. `run` steps and hashes, records too if given a log, and prints its loop's seconds
## and its last checksum.

const PLAYERS := 4
const BODIES := 100
const DT := 1.0 / 60.0

var _bodies: Array[Body] = []
var _floats := PackedFloat32Array()


class Body:
	var position: Vector2
	var velocity: Vector2
	var spin := 0.0


func run(bot_seed: String, ticks: String, path: String = "") -> void:
	var inputs := _bots(bot_seed.to_int(), ticks.to_int())
	var recording := NetInput.record("party", 60, {"path": path}) if path else null
	var turn := NetInput.Turn.new()
	start(null, null)
	var before := Time.get_ticks_usec()
	for tick: int in inputs.size():
		turn.inputs = inputs[tick]
		step(turn)
		var sum := checksum()
		if recording:
			recording.tick(tick, turn.inputs, sum)
	prints((Time.get_ticks_usec() - before) / 1e6, checksum())


func start(_setup: Variant, _local_player: Variant) -> void:
	for number: int in BODIES:
		var body := Body.new()
		body.position = Vector2(number * 7 % 190 - 95, number * 13 % 190 - 95)
		body.velocity = Vector2(number % 9 * 5 - 21, number % 7 * 6 - 17)
		_bodies.append(body)


func step(turn: NetInput.Turn) -> void:
	for player: int in turn.inputs:
		var input: Dictionary = turn.inputs[player]
		var body := _bodies[player]
		var push: Vector2 = input.move + input.aim * 0.25
		body.velocity = (body.velocity + push + (Vector2.DOWN if input.jump else Vector2.ZERO)) * 0.99
		body.spin += input.slot if input.fire else 0
	for body: Body in _bodies:
		body.position += body.velocity * DT
		body.spin += DT
		if absf(body.position.x) > 100.0:
			body.velocity.x = -signf(body.position.x) * absf(body.velocity.x)
		if absf(body.position.y) > 100.0:
			body.velocity.y = -signf(body.position.y) * absf(body.velocity.y)


func checksum() -> int:
	_floats.clear()
	for body: Body in _bodies:
		_floats.append(body.position.x)
		_floats.append(body.position.y)
		_floats.append(body.velocity.x)
		_floats.append(body.velocity.y)
		_floats.append(body.spin)
	return hash(_floats)


## Each tick's inputs, by player.
func _bots(bot_seed: int, ticks: int) -> Array[Dictionary]:
	seed(bot_seed)
	var inputs: Array[Dictionary] = []
	for tick: int in ticks:
		inputs.append({})
	for player: int in PLAYERS:
		var held := {"move": Vector2.ZERO, "aim": Vector2.ZERO, "jump": false, "fire": false, "slot": 0}
		var angle := 0.0
		for tick: int in ticks:
			held = held.duplicate()
			if randf() < 0.04:
				held.move.x = randi_range(-1, 1)
			if randf() < 0.03:
				held.move.y = randi_range(-1, 1)
			held.jump = randf() >= 0.15 if held.jump else randf() < 0.015
			held.fire = randf() >= 0.12 if held.fire else randf() < 0.03
			if randf() < 0.002:
				held.slot = randi_range(0, 3)
			if randf() < 0.5:
				angle += (randf() - 0.5) * 0.2
				held.aim = (Vector2.from_angle(angle) * 32767.0).round() / 32767.0
			inputs[tick][player] = held
	return inputs
