/** The kinds of typed array, each by the key that marks it in JSON. */
export const TYPED_ARRAYS = new Map<string, new (items: never[]) => ArrayBufferView>(
  Object.entries({
    $Int8Array: Int8Array,
    $Uint8Array: Uint8Array,
    $Uint8ClampedArray: Uint8ClampedArray,
    $Int16Array: Int16Array,
    $Uint16Array: Uint16Array,
    $Int32Array: Int32Array,
    $Uint32Array: Uint32Array,
    $Float32Array: Float32Array,
    $Float64Array: Float64Array,
    $BigInt64Array: BigInt64Array,
    $BigUint64Array: BigUint64Array,
  }),
);
