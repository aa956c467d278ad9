extends Node
## With `-- play`, plays a server's match. Two guests come, whose inputs are late, and one of them
## goes again. Some frames hold two ticks.

const History := preload("history.gd")
const Horse := preload("horse.gd")
const ReplayPeer := preload("../../addons/netinput/replay_peer.gd")
const Rollback := preload("rollback.gd")

const JOINS: Dictionary[int, int] = {20: 1804289383, 30: 846930886}
const LEAVES: Dictionary[int, int] = {70: 1804289383}
const LATENCY := 3


func _ready() -> void:
	multiplayer.peer_connected.connect(_add_horse)
	multiplayer.peer_disconnected.connect(_remove_horse)
	_add_horse(1)
	if "play" in OS.get_cmdline_user_args():
		await _play()
		get_tree().quit()


func _play() -> void:
	var rollback: Rollback = get_node("/root/NetworkRollback")
	var history: History = get_node("/root/NetworkHistoryServer")
	var peer := ReplayPeer.new(1)
	multiplayer.multiplayer_peer = peer
	for tick: int in 120:
		await get_tree().process_frame
		if tick in JOINS:
			peer.peer_connected.emit(JOINS[tick])
		if tick in LEAVES:
			peer.peer_disconnected.emit(LEAVES[tick])
		for horse: Horse in get_children():
			var is_guest := horse.reins.get_multiplayer_authority() != 1
			var sent := tick - LATENCY if is_guest else tick
			if sent >= horse.first_tick:
				history.receive_input(horse.reins, sent, {^"position": Vector2.from_angle(randf() * TAU)})
				if is_guest:
					rollback.earliest_input = mini(rollback.earliest_input, sent)
		get_node("/root/NetworkTime").set(&"_tick", tick + 1)
		if tick % 9 != 5:
			rollback.call(&"_rollback")


func _add_horse(id: int) -> void:
	var horse := Horse.new()
	horse.name = "Horse%d" % id
	horse.position.x = randf()
	horse.reins.set_multiplayer_authority(id)
	add_child(horse)


func _remove_horse(id: int) -> void:
	get_node("Horse%d" % id).queue_free()
