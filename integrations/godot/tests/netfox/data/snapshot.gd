extends RefCounted
## A stand-in for netfox's snapshot: which nodes' inputs have come for one tick.

var arrived: Array[Node] = []


func _init(_tick: int) -> void:
	pass


func set_property(_node: Node, _property: NodePath, _value: Variant) -> void:
	pass


func set_auth(node: Node, _is_authority: bool) -> void:
	arrived.append(node)
