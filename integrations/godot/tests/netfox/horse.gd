extends Node2D
## A player's node, whose input is the position of its reins. With HORSE_BUG set, its stride is not
## among its state properties.

const History := preload("history.gd")

var reins := Node2D.new()
var stride := 0

@onready var first_tick: int = get_node("/root/NetworkTime").get(&"tick")
@onready var _history: History = get_node("/root/NetworkHistoryServer")


func _ready() -> void:
	reins.name = "Reins"
	add_child(reins)
	add_to_group(&"simulated")
	var state := [^"position"] if OS.has_environment("HORSE_BUG") else [^"position", ^"stride"]
	_history.register(self, state, reins, [^"position"])
	_history.push_rollback_state(self, first_tick)


func _exit_tree() -> void:
	_history.deregister(self, reins)
	get_node("/root/RollbackSimulationServer").call(&"deregister_node", self)


func _rollback_tick(tick: int, is_fresh: bool) -> void:
	var hoofprint := "%s_%d" % [name, tick]
	assert(is_fresh != get_parent().has_meta(hoofprint), "Only a tick's first run is fresh")
	get_parent().set_meta(hoofprint, true)
	stride += 1
	position += reins.position * (stride % 4)
