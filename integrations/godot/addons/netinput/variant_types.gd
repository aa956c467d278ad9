extends RefCounted
## How the types that JSON lacks are spelt, for both the writer and the reader.

## The key that holds a value's type, as in {"$type":"Vector2","x":1.0,"y":0.0}.
const TAG := "$type"

## JSON's keys are strings, so any other key is spelt #12, #(1, 2), or #x and its bytes in hex.
## A string that would be taken for one of those, or for the tag, gets another # before it.
const SPECIAL_KEY := r"\A(#*)(#-?\d+|#\(-?\d+(, -?\d+){1,2}\)|#x([0-9a-f]{2})+|\$type)\z"

## The members that make up each of the maths types.
const MEMBERS: Dictionary[int, Array] = {
	TYPE_VECTOR2: ["x", "y"],
	TYPE_VECTOR2I: ["x", "y"],
	TYPE_VECTOR3: ["x", "y", "z"],
	TYPE_VECTOR3I: ["x", "y", "z"],
	TYPE_VECTOR4: ["x", "y", "z", "w"],
	TYPE_VECTOR4I: ["x", "y", "z", "w"],
	TYPE_QUATERNION: ["x", "y", "z", "w"],
	TYPE_PLANE: ["x", "y", "z", "d"],
	TYPE_COLOR: ["r", "g", "b", "a"],
	TYPE_RECT2: ["position", "size"],
	TYPE_RECT2I: ["position", "size"],
	TYPE_AABB: ["position", "size"],
	TYPE_TRANSFORM2D: ["x", "y", "origin"],
	TYPE_BASIS: ["x", "y", "z"],
	TYPE_TRANSFORM3D: ["basis", "origin"],
	TYPE_PROJECTION: ["x", "y", "z", "w"],
}


## Each type by its name.
static func by_name() -> Dictionary[String, int]:
	var types: Dictionary[String, int] = {}
	for type: int in TYPE_MAX:
		types[type_string(type)] = type
	return types
