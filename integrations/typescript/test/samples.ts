/** Values that `JSON.stringify` or `JSON.parse` would change. No two are the same. */
export const SAMPLES: readonly unknown[] = [
  ...[NaN, Infinity, -Infinity, 0, -0, 5e-324, 0.1 + 0.2, 2 ** 53, -(2 ** 63), 1e21, 7],
  ...[7n, 0n, 2n ** 53n, -(2n ** 63n), 2n ** 100n],
  ...["7", "#i7", "#", "$Set", "\u2028🎮"],
  new Map([["a", 1]]),
  new Map<unknown, unknown>([
    [2, "x"],
    [1n, NaN],
    ["$Map", new Set()],
    ["__proto__", undefined],
  ]),
  new Map<unknown, unknown>([
    [1, "number"],
    ["1", "string"],
  ]),
  new Map([[{ x: 1 }, new Map()]]),
  new Set([3, 1, 2]),
  new Float32Array([0.1, -0, NaN]),
  new Float64Array([2 ** 60, -Infinity]),
  new Uint8Array([0, 255]),
  new Int16Array([-1]),
  new BigUint64Array([1n, 2n ** 64n - 1n]),
  new Uint8Array([1, 2]).buffer,
  new Date(86_400_000),
  { $Set: [1], $$: 2, gone: undefined },
  JSON.parse('{"__proto__":{"x":1}}'),
  [undefined, null],
];
