extends Node
## A game with a script error on tick 3, which Godot alone would print and pass over.
## With QUIT set, it quits before that.


func start(_setup: Variant, _local_player: Variant) -> void:
	pass


func step(turn: NetInput.Turn) -> void:
	if OS.has_environment("QUIT"):
		get_tree().quit()
	var table := {0: 0, 1: 0, 2: 0}
	table[turn.tick] += 1


func checksum() -> int:
	return 0
