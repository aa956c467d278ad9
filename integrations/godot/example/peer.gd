extends RefCounted
## One machine of a two-player match, with the least of rollback netcode. It logs every run of a tick.

const Joust := preload("joust.gd")

const IDLE := {"rein": Vector2.ZERO, "lunge": false}

var recording: NetInput.Recording

var _game := Joust.new()
var _players: Array
var _local_player: int
var _local_inputs: Array[Dictionary] = []
var _remote_inputs: Array[Dictionary] = []
## For each tick that has run, the state before it and the remote input that it was given.
var _saves: Dictionary[int, Dictionary] = {}
var _given: Dictionary[int, Dictionary] = {}
var _confirmed := -1


func _init(setup: Dictionary, players: Array, local_player: int, path: String) -> void:
	_players = players
	_local_player = local_player
	_game.start(setup, local_player)
	var options := {"setup": setup, "players": players, "local_player": local_player, "path": path}
	recording = NetInput.record("joust", 60, options)


func receive(remote_input: Dictionary) -> void:
	_remote_inputs.append(remote_input)


## Runs again from the first wrong guess, and then runs a new tick.
func frame(local_input: Dictionary) -> void:
	var newest := _local_inputs.size()
	_local_inputs.append(local_input)
	var known := mini(_remote_inputs.size(), newest)
	var first := _confirmed + 1
	while first < known and _given[first] == _remote_inputs[first]:
		first += 1
	if first < known:
		_game.load_state(_saves[first])
	for tick: int in range(first if first < known else newest, newest + 1):
		_run(tick)
	_confirmed = known - 1
	recording.confirm(_confirmed)


func _run(tick: int) -> void:
	var is_guess := tick >= _remote_inputs.size()
	_saves[tick] = _game.save_state()
	_given[tick] = _remote_inputs[mini(tick, _remote_inputs.size() - 1)] if _remote_inputs else IDLE
	var inputs := {}
	var guessed := []
	for id: int in _players:
		inputs[id] = _local_inputs[tick] if id == _local_player else _given[tick]
		if is_guess and id != _local_player:
			guessed.append(id)
	_game.advance(inputs.values())
	recording.tick(tick, inputs, _game.checksum(), _game.state(), {"guessed": guessed})
