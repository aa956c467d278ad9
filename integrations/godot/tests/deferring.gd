extends Node
## A game that is a node, and counts what only the end of a frame does.

var _finished := 0


## Logs what the rules give: each tick's deferred call and freed node are seen by the next.
func run(path: String) -> void:
	var recording := NetInput.record("deferring", 60, {"path": path})
	for tick: int in 30:
		recording.tick(tick, {0: tick}, null, {"finished": tick, "children": 1})


func start(_setup: Variant, _local_player: Variant) -> void:
	pass


func step(_turn: NetInput.Turn) -> void:
	var spark := Node.new()
	add_child(spark)
	spark.queue_free()
	_finish.call_deferred()


func state() -> Dictionary:
	return {"finished": _finished, "children": get_child_count()}


func _finish() -> void:
	_finished += 1
