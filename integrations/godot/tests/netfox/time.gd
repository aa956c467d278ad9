extends Node
## A stand-in for netfox's NetworkTime. Like the others here, it has only what the bridge uses.

@warning_ignore("unused_signal")
signal after_sync

var tickrate := 30
var tick: int:
	get:
		return _tick

var _tick := 0


func is_initial_sync_done() -> bool:
	return true
