extends RefCounted
## Writes Godot's values as JSON, and loses nothing.
##
## JSON.stringify will not do: it rounds a vector into a string, drops the sign of -0.0, makes NaN
## null, and leaves control characters unescaped.

const Types := preload("variant_types.gd")

const MAX_DEPTH := 100
const MAX_REMEMBERED_KEYS := 4096

## What the last value held that cannot be written. It is empty if all was written.
var refusal := ""

var _refused_path := ""
var _keeps_types := false
var _vector_opening := ""
var _objects_seen: Dictionary[Object, int] = {}
var _spelt_keys := {}
var _special_key := RegEx.create_from_string(Types.SPECIAL_KEY)
var _control_character := RegEx.create_from_string("[\\x01-\\x1f]")


## JSON from which value_reader.gd makes the same value again: for inputs, set-ups and commands.
func typed(value: Variant) -> String:
	_keeps_types = true
	_vector_opening = '{"$type":"Vector2","x":'
	return _whole(value)


## JSON that is only compared and shown, so it names no types and can look inside objects.
func plain(value: Variant) -> String:
	_keeps_types = false
	_vector_opening = '{"x":'
	var text := _whole(value)
	_objects_seen.clear()
	return text


func quoted(text: String) -> String:
	text = text.replace("\\", "\\\\").replace('"', '\\"')
	if _control_character.search(text):
		for code: int in range(1, 32):
			text = text.replace(char(code), "\\u%04x" % code)
	return '"' + text + '"'


## The shortest text that reads back as this float, and never as an integer.
static func float_text(number: float) -> String:
	var text := String.num_scientific(number)
	if text.contains("."):
		return text
	if is_finite(number):
		return text if text.contains("e") else text + ".0"
	if is_nan(number):
		return "NaN"
	return "Infinity" if number > 0.0 else "-Infinity"


func _whole(value: Variant) -> String:
	refusal = ""
	var text := _value(value, 0)
	if refusal:
		refusal += " at " + _refused_path.trim_prefix(".").left(200) if _refused_path else ""
		_refused_path = ""
	return text


func _value(value: Variant, depth: int) -> String:
	var type := typeof(value)
	if type == TYPE_DICTIONARY:
		var dictionary: Dictionary = value
		return _dictionary(dictionary, depth)
	if type == TYPE_BOOL or type == TYPE_INT:
		return str(value)
	if type == TYPE_FLOAT:
		var number: float = value
		return float_text(number)
	if type == TYPE_STRING:
		return quoted(str(value))
	if type == TYPE_NIL:
		return "null"
	if type >= TYPE_ARRAY:
		return _list(value, type, depth)
	if Types.MEMBERS.has(type):
		return _members(value, type)
	if type == TYPE_STRING_NAME or type == TYPE_NODE_PATH:
		return _with_type(type_string(type), quoted(str(value)))
	if _keeps_types:
		refusal = "a value of type " + type_string(type)
		return ""
	if type != TYPE_OBJECT:
		# A Callable, a Signal or an RID is another one in each process.
		return quoted(type_string(type))
	if not is_instance_valid(value):
		return "null"
	var object: Object = value
	return _object(object, depth)


func _dictionary(dictionary: Dictionary, depth: int) -> String:
	if depth > MAX_DEPTH:
		return _refuse_depth()
	var text := ""
	for key: Variant in dictionary:
		var spelt: String = _spelt_keys.get(key, "")
		text += spelt if spelt else _key(key)
		var item: Variant = dictionary[key]
		# A call costs more than writing the commonest types does.
		if item is bool or item is int:
			text += str(item)
		elif item is Vector2:
			var vector: Vector2 = item
			text += _vector_opening + float_text(vector.x) + ',"y":' + float_text(vector.y) + "}"
		else:
			text += _value(item, depth + 1)
			if refusal:
				_refused_path = "." + str(key) + _refused_path
				return ""
	text = "{" + text.substr(1) + "}"
	if _keeps_types and dictionary.is_typed():
		var key_type := type_string(dictionary.get_typed_key_builtin())
		var value_type := type_string(dictionary.get_typed_value_builtin())
		return _with_type("Dictionary[%s, %s]" % [key_type, value_type], text)
	return text


func _list(list: Variant, type: int, depth: int) -> String:
	if depth > MAX_DEPTH:
		return _refuse_depth()
	var items := PackedStringArray()
	for item: Variant in list:
		items.append(_value(item, depth + 1))
		if refusal:
			_refused_path = "[%d]%s" % [items.size() - 1, _refused_path]
			return ""
	var text := "[" + ",".join(items) + "]"
	if type != TYPE_ARRAY:
		return _with_type(type_string(type), text)
	var array: Array = list
	if array.is_typed():
		return _with_type("Array[%s]" % type_string(array.get_typed_builtin()), text)
	return text


func _members(value: Variant, type: int) -> String:
	var members := PackedStringArray()
	if _keeps_types:
		members.append('"%s":"%s"' % [Types.TAG, type_string(type)])
	for member: String in Types.MEMBERS[type]:
		members.append('"' + member + '":' + _value(value[member], 0))
	return "{" + ",".join(members) + "}"


## A node or an asset is written as its path, and any other object as its variables.
func _object(object: Object, depth: int) -> String:
	var node := object as Node
	if node:
		return quoted(str(node.get_path()) if node.is_inside_tree() else str(node.name))
	var resource := object as Resource
	if resource and resource.resource_path and not resource.get_script():
		return quoted(resource.resource_path)
	if _objects_seen.has(object):
		return '{"$object":%d}' % _objects_seen[object]
	_objects_seen[object] = _objects_seen.size()
	var variables := {}
	for property: Dictionary in object.get_property_list():
		var name: String = property.name
		var is_data: bool = property.usage & (PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_STORAGE)
		if is_data and name != "script":
			variables[name] = object.get(name)
	return _dictionary(variables, depth)


func _with_type(type_name: String, text: String) -> String:
	return '{"%s":"%s","value":%s}' % [Types.TAG, type_name, text] if _keeps_types else text


## A dictionary's key between a comma and a colon.
func _key(key: Variant) -> String:
	if key is String or key is StringName:
		var name: String = key
		if _spelt_keys.size() == MAX_REMEMBERED_KEYS:
			_spelt_keys.clear()
		_spelt_keys[name] = "," + quoted("#" + name if _special_key.search(name) else name) + ":"
		return _spelt_keys[name]
	if key is int or key is Vector2i or key is Vector3i:
		return ',"#' + str(key) + '":'
	if typeof(key) in [TYPE_OBJECT, TYPE_CALLABLE, TYPE_SIGNAL, TYPE_RID]:
		return "," + quoted("#" + _value(key, MAX_DEPTH >> 1)) + ":"
	return ',"#x' + var_to_bytes(key).hex_encode() + '":'


func _refuse_depth() -> String:
	refusal = "more than %d levels of nesting" % MAX_DEPTH
	return ""
