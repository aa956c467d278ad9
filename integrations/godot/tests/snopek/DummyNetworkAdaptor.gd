extends RefCounted
## A stand-in for the add-on's adaptor of this name: it only knows whose machine this is.

var _id: int


func _init(id: int) -> void:
	_id = id


func get_unique_id() -> int:
	return _id
