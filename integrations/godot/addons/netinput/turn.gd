extends RefCounted
## What a game is given to run one tick. The same object serves for the next tick.

var tick := 0
## The input of each player who is in the match, by id, in slot order. A dictionary is read-only.
var inputs := {}
## What the log had under "server" in its inputs.
var server: Variant
var joined := []
var left := []
## The tick's commands in order, each with a `player` and a `value`.
var commands := []
## The players whose input is a guess. It must not affect the match.
var guessed := []
## Whether this tick has run before, as it has during a rollback.
var is_rerun := false
