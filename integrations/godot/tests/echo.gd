extends RefCounted
## The game that `netinput-replay conform` expects: its state is what it was given.

var _state := {}


func start(setup: Variant, local_player: Variant) -> void:
	_state = {"ticks": 0, "inputs": [], "commands": [], "players": []}
	_state.setup = setup
	_state.local_player = local_player


func step(turn: NetInput.Turn) -> void:
	_state.ticks += 1
	_state.inputs = turn.inputs.values()
	_state.players = turn.inputs.keys()
	_state.commands = turn.commands.map(func(command: Dictionary) -> Variant: return command.value)
	NetInput.probe("ticks", _state.ticks)
	NetInput.probe("real", _state.inputs[0].real)


func checksum() -> int:
	return hash(_state)


func state() -> Dictionary:
	return _state


func save_state() -> Dictionary:
	return _state.duplicate(true)


func load_state(saved: Dictionary) -> void:
	_state = saved.duplicate(true)


func resume(saved: Dictionary) -> void:
	_state = saved
