// Probes, and finding the line that each was called from.

import { encode } from "./encode.js";

/** A place in a script or a source file. Lines and columns count from 1. */
export interface Place {
  file: string;
  line: number;
  column: number;
}

/** A frame of a stack ends with its place: in brackets or after `at` in V8, and after `@` elsewhere. */
const FRAME = /^(?:\s*at (?:async )?(?:[^(]*? \()?|[^@]*@)(.+):(\d+):(\d+)\)?$/;

/** The lists that each probe's JSON is added to: of a step that asked, and of each log that keeps probes. */
const listeners: string[][] = [];
/** The JSON of each frame's place, by the frame's text. */
const places = new Map<string, string>();

/** In a browser, a script is named by its path on its site. */
let locate = (place: Place): Place => ({
  ...place,
  file: place.file.replace(/^[\w-]+:\/\/[^/]*\/|[?#].*/g, ""),
});

/**
 * Marks this line with a value, and returns the value. Two runs part at their first probe that differs.
 *
 * It does nothing unless netinput asked for this tick's probes, or a log that keeps them is open.
 * In a helper such as a random generator, `callers` of 1 gives the line that called the helper.
 */
export function probe<Value>(name: string, value: Value, callers = 0): Value {
  if (listeners.length > 0) record(name, value, callers);
  return value;
}

/** Adds the JSON of every probe to a list, until the returned function is called. */
export function listen(probes: string[]): () => void {
  listeners.push(probes);
  return () => {
    if (listeners.includes(probes)) listeners.splice(listeners.indexOf(probes), 1);
  };
}

/** Sets how a place in a running script becomes the one that people see. */
export function locateWith(locator: (place: Place) => Place): void {
  locate = locator;
}

function record(name: string, value: unknown, callers: number): void {
  // The frames of this function and of `probe` come first.
  const depth = callers + 2;
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = depth + 1;
  const stack = new Error().stack ?? "";
  Error.stackTraceLimit = limit;
  const frame = stack.split("\n").filter((line) => /:\d+\)?$/.test(line))[depth] ?? "";
  const shown = value === undefined ? "" : `,"value":${encode(value, `the probe ${name}`)}`;
  const text = `{"name":${JSON.stringify(name)}${placeOf(frame)}${shown}}`;
  for (const probes of listeners) probes.push(text);
}

function placeOf(frame: string): string {
  let text = places.get(frame);
  if (text === undefined) {
    const [, file, line, column] = FRAME.exec(frame) ?? [];
    const place =
      file === undefined ? undefined : locate({ file, line: Number(line), column: Number(column) });
    text = place ? `,"file":${JSON.stringify(place.file)},"line":${place.line}` : "";
    places.set(frame, text);
  }
  return text;
}
