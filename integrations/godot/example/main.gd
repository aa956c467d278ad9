extends Node
## Plays a match between two bots over a slow link, and logs both peers:
##     godot --headless -- host.jsonl guest.jsonl

const Joust := preload("joust.gd")
const Peer := preload("peer.gd")

const PLAYERS: Array[int] = [1, 1804289383]
const SETUP := {"seed": 7046029254386353131, "places": [Vector2(-40.1, 0.0), Vector2(40.1, 0.0)]}
const TICKS := 600
const LATENCY := 4


func _ready() -> void:
	if NetInput.is_driven():
		NetInput.serve("joust", Joust)
		return
	var paths := OS.get_cmdline_user_args()
	if paths.size() != 2:
		printerr("Name a log for each peer, as in: godot --headless -- host.jsonl guest.jsonl")
		get_tree().quit(2)
		return
	var host := Peer.new(SETUP, PLAYERS, PLAYERS[0], paths[0])
	var guest := Peer.new(SETUP, PLAYERS, PLAYERS[1], paths[1])
	var host_inputs := _bot(1)
	var guest_inputs := _bot(2)
	for tick: int in TICKS:
		if tick >= LATENCY:
			host.receive(guest_inputs[tick - LATENCY])
			guest.receive(host_inputs[tick - LATENCY])
		host.frame(host_inputs[tick])
		guest.frame(guest_inputs[tick])
	get_tree().quit(1 if host.recording.error or guest.recording.error else 0)


func _bot(bot_seed: int) -> Array[Dictionary]:
	var random := RandomNumberGenerator.new()
	random.seed = bot_seed
	var inputs: Array[Dictionary] = []
	var rein := Vector2.ZERO
	for tick: int in TICKS:
		if random.randf() < 0.1:
			rein = Vector2.from_angle(random.randf() * TAU)
		inputs.append({"rein": rein, "lunge": random.randf() < 0.03})
	return inputs
