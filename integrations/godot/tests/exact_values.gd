extends RefCounted
## A game whose checksum covers every bit and type of what it was given. So its log replays only if
## each value comes back as it went in, whether in the set-up, an input or a command.

const RANDOM_TICKS := 5000

var _given := []


func run(path: String) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 17
	var setup := _samples()
	var recording := NetInput.record("exact_values", 59.94, {"setup": setup, "path": path})
	var inputs := _samples().map(func(sample: Variant) -> Dictionary: return {"sample": sample})
	for zero: float in [0.0, _float_of(1 << 63), 0.0]:
		inputs.append({"real": zero})
	for tick: int in RANDOM_TICKS:
		var bits := random.randi() << 32 | random.randi()
		var real := _float_of(bits)
		var aim := Vector3(random.randfn(), random.randfn(0.0, 1e30), random.randfn(0.0, 1e-40))
		inputs.append({"whole": bits, "real": 0.5 if is_nan(real) else real, "aim": aim})
	for tick: int in inputs.size():
		var commands := [{"player": 0, "value": inputs[tick]}]
		_given = [setup if tick == 0 else [], inputs[tick], inputs[tick]]
		recording.tick(tick, {0: inputs[tick]}, checksum(), null, {"commands": commands})
	assert(not recording.error)


func start(setup: Array, _local_player: Variant) -> void:
	_given = [setup]


func step(turn: NetInput.Turn) -> void:
	_given = [_given[0] if turn.tick == 0 else [], turn.inputs[0], turn.commands[0].value]


## The text tells a typed container from a plain one, and the bytes hold every bit.
func checksum() -> String:
	return (var_to_str(_given) + var_to_bytes(_given).hex_encode()).md5_text()


static func _float_of(bits: int) -> float:
	return PackedInt64Array([bits]).to_byte_array().decode_double(0)


static func _samples() -> Array:
	var third := Vector3(1.0, -2.0, 1e-20) / 3.0
	var basis := Basis.from_euler(third)
	var typed_array: Array[Vector2i] = [Vector2i(1, -2)]
	var typed_dictionary: Dictionary[int, Variant] = {2: "b", 1: 1.0}
	return [
		[null, true, 1, 1.0, 0.1, 1e21, _float_of(1), _float_of(1 << 63), INF, -INF],
		{"most": 9223372036854775807, "least": -9223372036854775807 - 1},
		{"text": ['"\\\u0001\u000b\n', "é😀", "#f00", "#s", "NaN", ""], "long": "x".repeat(5000)},
		{"names": [&"idle", ^"a/b:c"]},
		{
			"z": 1,
			"a": 2,
			"#1": 3,
			"##1": 9,
			"#": 0,
			"$type": "Vector2",
			1: 4,
			-1: 5,
			1.5: 6,
			true: 7,
			"a.b[0]": 8
		},
		{Vector2i(-1, 2): 1, Vector3i(1, 2, -3): 2, Vector2(0.1, 0.2): 3, [1, "a"]: 4},
		{"vectors": [Vector2(0.1, -0.2), Vector2i(-3, 4), third, Vector3i(5, 6, 7)]},
		{
			"fours":
			[Vector4(0.1, 0.2, 0.3, 0.4), Vector4i(1, 2, 3, 4), Quaternion(basis), Color(0.1, 2.0, 0.3)]
		},
		{"boxes": [Rect2(0.1, 0.2, 0.3, 0.4), Rect2i(1, 2, 3, 4), AABB(third, -third), Plane(third, 0.7)]},
		{"frames": [Transform2D(0.3, Vector2(0.1, 0.7)), basis, Transform3D(basis, third)]},
		{"lens": Projection.create_perspective(70.0, 1.7, 0.1, 900.0)},
		{"bytes": PackedByteArray([0, 255]), "ints": [PackedInt32Array([-1]), PackedInt64Array([1 << 60])]},
		{"floats": [PackedFloat32Array([0.1]), PackedFloat64Array([0.1]), PackedStringArray(["#a"])]},
		{"points": [PackedVector2Array([Vector2.ONE]), PackedVector3Array([third])]},
		{"colors": PackedColorArray([Color.TAN]), "quads": PackedVector4Array([Vector4.ONE])},
		{"typed": [typed_array, typed_dictionary], "empty": [[], {}, PackedByteArray()]},
	]
