extends RefCounted
## Makes the game's own values from a parsed request: the reverse of json_writer.gd's `typed`.
##
## Godot's JSON parser rounds floats and has no integers, so netinput sends numbers as tagged
## strings. Nothing here makes an object or loads a resource, so a trace cannot run code.

const Types := preload("variant_types.gd")

## What could not be read. It stays set until the caller clears it.
var fault := ""

var _types := Types.by_name()
var _special_key := RegEx.create_from_string(Types.SPECIAL_KEY)


func read(parsed: Variant) -> Variant:
	if parsed is String:
		var text: String = parsed
		return _scalar(text)
	if parsed is Dictionary:
		var object: Dictionary = parsed
		return _typed(object) if object.has(Types.TAG) else _dictionary(object)
	if parsed is Array:
		var items: Array = parsed
		return items.map(read)
	return parsed


func _scalar(text: String) -> Variant:
	if text.begins_with("#f"):
		return _float(text)
	if text.begins_with("#i"):
		return text.substr(2).to_int()
	return text.trim_prefix("#s")


func _float(text: String) -> float:
	var bytes := text.substr(2).hex_decode()
	bytes.reverse()
	return bytes.decode_double(0)


func _dictionary(object: Dictionary) -> Dictionary:
	var has_other_keys := false
	for key: String in object:
		var part: Variant = object[key]
		if part is not bool:
			object[key] = read(part)
		has_other_keys = has_other_keys or key.begins_with("#")
	if not has_other_keys:
		return object
	var dictionary := {}
	for key: String in object:
		dictionary[_key(key)] = object[key]
	return dictionary


func _key(key: String) -> Variant:
	var special := _special_key.search(key)
	if not special:
		return key
	if special.get_string(1):
		return key.substr(1)
	if key.begins_with("#x"):
		return bytes_to_var(key.substr(2).hex_decode())
	if not key.begins_with("#("):
		return key.substr(1).to_int()
	var axes := key.substr(2).split(",")
	if axes.size() == 2:
		return Vector2i(axes[0].to_int(), axes[1].to_int())
	return Vector3i(axes[0].to_int(), axes[1].to_int(), axes[2].to_int())


func _typed(object: Dictionary) -> Variant:
	var type_name: String = object[Types.TAG]
	if type_name == "Vector2" and object.size() == 3:
		var x: String = object["x"]
		var y: String = object["y"]
		return Vector2(_float(x), _float(y))
	var type: int = _types.get(type_name, TYPE_NIL)
	if Types.MEMBERS.has(type):
		var value: Variant = type_convert(null, type)
		for member: String in Types.MEMBERS[type]:
			# An edited trace can leave a member out, which then has its default.
			var part: Variant = read(object.get(member))
			if part != null:
				value[member] = part
		return value
	var inner: Variant = read(object.get("value"))
	if type > TYPE_ARRAY or type == TYPE_STRING_NAME or type == TYPE_NODE_PATH:
		return type_convert(inner, type)
	var parameters := type_name.get_slice("[", 1).trim_suffix("]").split(", ")
	var first: int = _types.get(parameters[0], TYPE_NIL)
	var last: int = _types.get(parameters[-1], TYPE_NIL)
	if type_name.begins_with("Array["):
		var items: Array = type_convert(inner, TYPE_ARRAY)
		return items if first == TYPE_OBJECT else Array(items, first, &"", null)
	if type_name.begins_with("Dictionary["):
		var entries: Dictionary = type_convert(inner, TYPE_DICTIONARY)
		if TYPE_OBJECT in [first, last]:
			return entries
		return Dictionary(entries, first, &"", null, last, &"", null)
	fault = "The trace has a value of type %s, which the add-on cannot make" % type_name
	return null
