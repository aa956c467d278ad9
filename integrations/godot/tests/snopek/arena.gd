extends Node
## Plays one peer's side of a match, if its id comes after `--`. The game makes no call to NetInput,
## so the bridge must find the seed and the guest's authority by itself.

const Adaptor := preload("DummyNetworkAdaptor.gd")
const Manager := preload("sync_manager.gd")
const Trap := preload("trap.gd")

const GUEST := 1804289383


func _ready() -> void:
	if OS.get_cmdline_user_args().is_empty():
		return
	await get_tree().process_frame
	var local_id := OS.get_cmdline_user_args()[0].to_int()
	var manager: Manager = get_node("/root/SyncManager")
	var trap: Trap = $Trap
	trap.random.seed = 99
	$Guest.set_multiplayer_authority(GUEST)
	manager.network_adaptor = Adaptor.new(local_id)
	manager.add_peer(GUEST if local_id == 1 else 1)
	manager.start()
	manager.play(120, _input_of)
	get_tree().quit()


## Such games key their inputs by enums, and leave out what is at rest.
func _input_of(id: int, tick: int) -> Dictionary:
	var roll := hash([id, tick >> 2])
	if tick < 1 or roll % 3 == 0:
		return {}
	return {"/root/Arena/Host" if id == 1 else "/root/Arena/Guest": {0: Vector2.from_angle(roll % 7)}}
