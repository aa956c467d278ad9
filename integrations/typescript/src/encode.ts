// Writes a game's values as the JSON that netinput reads, with nothing lost.
//
// What JSON has no form for becomes an object with a key that starts with `$`, such as `{"$Set":[1,2]}`.
// A key of the game's own that starts with `$` gets a second one. `decode` undoes both.

import { TYPED_ARRAYS } from "./arrays.js";

/** The deepest that netinput lets a value nest. A cycle ends here too. */
const NESTING = 100;
/** How many keys' JSON is remembered. */
const KEYS = 4096;
const SHOWN_STEPS = 12;

const keyTexts = new Map<string, string>();

/** A part of a value that cannot be written. Its path is filled in on the way out. */
class Unwritable extends Error {
  readonly path: string[] = [];
}

/** The JSON of a value. An error names the part that cannot be written, by a path that starts at `name`. */
export function encode(value: unknown, name: string): string {
  try {
    return write(value, NESTING);
  } catch (error) {
    if (!(error instanceof Unwritable)) throw error;
    const path = error.path.slice(0, SHOWN_STEPS).join("") + (error.path.length > SHOWN_STEPS ? "…" : "");
    throw new TypeError(`netinput cannot record ${name}${path}: ${error.message}`, { cause: error });
  }
}

/** The JSON of an id, a tick or a checksum, where a small `bigint` needs no mark. */
export function encodeScalar(scalar: unknown, name: string): string {
  if (typeof scalar === "number" || typeof scalar === "bigint") return `${scalar}`;
  if (typeof scalar === "string") return JSON.stringify(scalar);
  throw new TypeError(
    `netinput cannot record ${name}: its type is ${typeof scalar}, and not number, bigint or string`,
  );
}

/** The JSON of a number. A whole one past 2^53 keeps a point, or it would come back as a `bigint`. */
function encodeNumber(value: number | bigint): string {
  if (typeof value === "bigint") return String(value);
  if (value === 0) return Object.is(value, -0) ? "-0" : "0";
  const size = Math.abs(value);
  return size > Number.MAX_SAFE_INTEGER && size < 1e21 ? `${value}.0` : `${value}`;
}

function write(value: unknown, levels: number): string {
  if (typeof value === "number") return encodeNumber(value);
  if (typeof value === "object") return value === null ? "null" : writeObject(value, levels - 1);
  if (typeof value === "boolean") return value ? "true" : "false";
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "bigint")
    return Number.isSafeInteger(Number(value)) ? `{"$BigInt":${value}}` : `${value}`;
  if (value === undefined) return '{"$undefined":null}';
  throw new Unwritable(`it is a ${typeof value}`);
}

function writePart(value: unknown, step: string | number, levels: number): string {
  try {
    return write(value, levels);
  } catch (error) {
    if (error instanceof Unwritable) error.path.unshift(typeof step === "number" ? `[${step}]` : `.${step}`);
    throw error;
  }
}

function writeObject(value: object, levels: number): string {
  if (levels < 0) throw new Unwritable(`it holds itself, or nests deeper than ${NESTING}`);
  if (Array.isArray(value)) return writeList(value, levels);
  if (value.constructor === Object) return writeFields(value, levels);
  // This name is the same for a subclass, and for an object from another frame.
  const kind = Object.prototype.toString.call(value).slice("[object ".length, -1);
  if (TYPED_ARRAYS.has(`$${kind}`)) {
    return `{"$${kind}":[${Array.from(value as ArrayLike<number | bigint>, encodeNumber).join()}]}`;
  }
  switch (kind) {
    case "Map":
      return writeMap(value as Map<unknown, unknown>, levels);
    case "Set":
      return `{"$Set":${writeList([...(value as Set<unknown>)], levels - 1)}}`;
    case "ArrayBuffer":
      return `{"$ArrayBuffer":[${new Uint8Array(value as ArrayBuffer).join()}]}`;
    case "Date":
      return `{"$Date":${encodeNumber((value as Date).getTime())}}`;
    default:
      return writeInstance(value, kind, levels);
  }
}

function writeInstance(value: { toJSON?: unknown }, kind: string, levels: number): string {
  if (typeof value.toJSON === "function") return write(value.toJSON.call(value), levels);
  if (kind !== "Object") throw new Unwritable(`it is of the type ${kind}`);
  const maker: unknown = value.constructor;
  if (typeof maker === "function" && hasPrivateFields(maker)) {
    throw new Unwritable(
      `${maker.name || "its class"} has #private fields, so it needs a toJSON() that shows them`,
    );
  }
  return writeFields(value, levels);
}

const classesWithPrivateFields = new WeakMap<object, boolean>();

/** Nothing can list an object's `#private` fields, and two states that differ only in those would agree. */
function hasPrivateFields(maker: object | null): boolean {
  if (typeof maker !== "function") return false;
  let has = classesWithPrivateFields.get(maker);
  if (has === undefined) {
    const readsOne = /\bthis\.#[\w$]+(?![\w$(])/.test(Function.prototype.toString.call(maker));
    has = readsOne || hasPrivateFields(Reflect.getPrototypeOf(maker));
    classesWithPrivateFields.set(maker, has);
  }
  return has;
}

function writeList(items: readonly unknown[], levels: number): string {
  let text = "[";
  for (let index = 0; index < items.length; index++) {
    text += (index === 0 ? "" : ",") + writePart(items[index], index, levels);
  }
  return text + "]";
}

function writeFields(value: object, levels: number): string {
  let text = "{";
  let comma = "";
  for (const key of Object.keys(value)) {
    text += comma + keyText(key) + writePart((value as Record<string, unknown>)[key], key, levels);
    comma = ",";
  }
  return text + "}";
}

/** Each value goes under its key's text, for a path such as `ships.7.hp`, and `$Map` lists the keys in order. */
function writeMap(map: Map<unknown, unknown>, levels: number): string {
  const keys = [...map.keys()];
  const names = new Set(keys.filter((key) => typeof key !== "object").map(String));
  if (names.size < keys.length) return `{"$MapEntries":${writeList([...map], levels - 1)}}`;
  let text = `{"$Map":${writeList(keys, levels - 1)}`;
  for (const [key, value] of map) text += "," + keyText(String(key)) + writePart(value, String(key), levels);
  return text + "}";
}

/** The JSON of a key, with its colon. */
export function keyText(key: string): string {
  let text = keyTexts.get(key);
  if (text === undefined) {
    if (keyTexts.size === KEYS) keyTexts.clear();
    text = JSON.stringify(key.startsWith("$") ? `$${key}` : key) + ":";
    keyTexts.set(key, text);
  }
  return text;
}
