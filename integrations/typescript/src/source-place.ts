// From a place in a script that Node runs to the place in the source that it was compiled from.

import { readFileSync } from "node:fs";
import { SourceMap, type SourceMapPayload } from "node:module";
import { basename, isAbsolute, relative, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import type { Place } from "./probe.js";

/** A script's source map, and the address that its sources' names start from. */
interface Mapping {
  map: SourceMap;
  base: URL;
}

const mappings = new Map<string, Mapping | undefined>();

/** Follows the script's source map if it has one. The file is named from the working directory. */
export function sourcePlace(place: Place): Place {
  const script = place.file.startsWith("file:") ? fileURLToPath(place.file) : place.file;
  if (!mappings.has(script)) mappings.set(script, readMapping(script));
  const mapping = mappings.get(script);
  const entry = mapping?.map.findEntry(place.line - 1, place.column - 1);
  if (!mapping || !entry || !("originalSource" in entry)) return { ...place, file: shortPath(script) };
  const source = new URL(entry.originalSource, mapping.base);
  const file =
    source.protocol === "file:" ? shortPath(fileURLToPath(source)) : source.pathname.replace(/^\//, "");
  return { file, line: entry.originalLine + 1, column: entry.originalColumn + 1 };
}

function readMapping(script: string): Mapping | undefined {
  try {
    const link = /^\/\/# sourceMappingURL=(\S+)\s*$(?![^])/m.exec(readFileSync(script, "utf8"))?.[1];
    if (link === undefined) return undefined;
    const isInline = link.startsWith("data:");
    const base = new URL(isInline ? "" : link, pathToFileURL(script));
    const json = isInline ? Buffer.from(link.slice(link.indexOf(",") + 1), "base64") : readFileSync(base);
    return { map: new SourceMap(JSON.parse(json.toString()) as SourceMapPayload), base };
  } catch {
    // A game that ships without its maps still has its scripts' own lines.
    return undefined;
  }
}

/** A log is shared, so it names no folder outside the working directory. */
function shortPath(file: string): string {
  const path = relative(process.cwd(), file);
  return path.startsWith(`..${sep}`) || isAbsolute(path) ? basename(file) : path.replaceAll(sep, "/");
}
