// Most of an input is the same on the next tick, and comparing it is far quicker than writing it.

import { encode, keyText } from "./encode.js";

/** How many levels of plain objects are remembered field by field. What is deeper is written whole. */
const LEVELS = 4;

/** The JSON of a value that is given again and again. It writes only the fields that have changed. */
export class LastJson {
  text = "";
  /** The last value, if it was no object. */
  #scalar: unknown = this;
  #fields: { key: string; keyText: string; last: LastJson }[] | undefined;

  /** `path` names the value in an error. */
  constructor(readonly path: string) {}

  /** Takes the next value, and says whether its JSON differs. After an error, use a new `LastJson`. */
  update(value: unknown, levels = LEVELS): boolean {
    if (Object.is(value, this.#scalar)) return false;
    const isObject = typeof value === "object" && value !== null;
    this.#scalar = isObject ? this : value;
    if (isObject && levels > 0 && value.constructor === Object) {
      return this.#updateFields(value as Record<string, unknown>, levels - 1);
    }
    const before = this.text;
    this.#fields = undefined;
    this.text = encode(value, this.path);
    return !isObject || this.text !== before;
  }

  #updateFields(value: Record<string, unknown>, levels: number): boolean {
    let hasChanged = !this.#fields;
    const fields = (this.#fields ??= []);
    let count = 0;
    for (const key in value) {
      let field = fields[count];
      if (field?.key !== key) {
        field = {
          key,
          keyText: (count === 0 ? "" : ",") + keyText(key),
          last: new LastJson(`${this.path}.${key}`),
        };
        fields[count] = field;
      }
      hasChanged = field.last.update(value[key], levels) || hasChanged;
      count++;
    }
    if (!hasChanged && count === fields.length) return false;
    if (count < fields.length) fields.length = count;
    let text = "{";
    for (const field of fields) text += field.keyText + field.last.text;
    this.text = text + "}";
    return true;
  }
}
