// Turns what `JSON.parse` makes of a request back into the values that `encode` was given.
// Numbers come as tagged strings, since `JSON.parse` rounds a large integer and cannot read NaN.

import { TYPED_ARRAYS } from "./arrays.js";

type Fields = Record<string, unknown>;

const floatBits = new DataView(new ArrayBuffer(8));

/** The value that parsed JSON stands for. It reuses the parsed objects. */
export function decode(parsed: unknown): unknown {
  if (typeof parsed === "string") return parsed.startsWith("#") ? untag(parsed) : parsed;
  if (typeof parsed !== "object" || parsed === null) return parsed;
  if (Array.isArray(parsed)) return parsed.map(decode);
  const fields = parsed as Fields;
  let isMarked = false;
  for (const key in fields) {
    fields[key] = decode(fields[key]);
    isMarked ||= key.startsWith("$");
  }
  return isMarked ? unmark(fields) : fields;
}

function untag(text: string): unknown {
  if (text[1] === "f") {
    floatBits.setUint32(0, hex(text, 2));
    floatBits.setUint32(4, hex(text, 10));
    return floatBits.getFloat64(0);
  }
  const rest = text.slice(2);
  if (text[1] === "s") return rest;
  const integer = Number(rest);
  return Number.isSafeInteger(integer) ? integer : BigInt(rest);
}

/** Eight lower-case hex digits. It is several times quicker than `parseInt` of a slice. */
function hex(text: string, start: number): number {
  let bits = 0;
  for (let at = start; at < start + 8; at++) {
    const code = text.charCodeAt(at);
    bits = (bits << 4) | ((code & 15) + 9 * (code >> 6));
  }
  return bits;
}

function unmark(fields: Fields): unknown {
  const entries = Object.entries(fields);
  const [mark, content] = entries.find(([key]) => key.startsWith("$") && !key.startsWith("$$")) ?? [""];
  const own = entries
    .filter(([key]) => key !== mark)
    .map(([key, value]) => [key.replace(/^\$/, ""), value] as const);
  const items = content as never[];
  switch (mark) {
    case "":
      return Object.fromEntries(own);
    case "$Map": {
      const values = new Map(own);
      return new Map(items.map((key) => [key, values.get(String(key))]));
    }
    case "$MapEntries":
      return new Map(items);
    case "$Set":
      return new Set(items);
    case "$BigInt":
      return BigInt(content as number);
    case "$ArrayBuffer":
      return new Uint8Array(items).buffer;
    case "$Date":
      return new Date(content as number);
    case "$undefined":
      return undefined;
  }
  const TypedArray = TYPED_ARRAYS.get(mark);
  // Any other such key is from a log that this package did not write.
  if (TypedArray === undefined) return fields;
  return new TypedArray(mark.startsWith("$Big") ? (items.map(BigInt) as never[]) : items);
}
