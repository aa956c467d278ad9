// A scratch folder, and the real netinput-replay run on the files in it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestContext } from "node:test";
import { fileURLToPath } from "node:url";

/** The package's own folder, in which every program is run. */
export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const COINS = ["--exec", "node dist/example/replay.js"];

/** The keys of a verdict that the tests read. */
export interface Verdict {
  cause?: string;
  system?: string;
  place?: { file: string; line: number };
  fields?: { path: string }[];
}

/** Gives the paths of files in a folder that lasts as long as the test. */
export function scratch(t: TestContext): (name: string) => string {
  const folder = mkdtempSync(join(tmpdir(), "netinput-"));
  t.after(() => rmSync(folder, { recursive: true, maxRetries: 5 }));
  return (name) => join(folder, name);
}

/** Runs a program, asserts its exit code, and gives its stdout and then its stderr. */
export function run(code: number, program: string, ...words: string[]): [string, string] {
  const ran = spawnSync(program, words, { cwd: ROOT, encoding: "utf8" });
  assert.equal(ran.status, code, ran.error?.message ?? ran.stdout + ran.stderr);
  return [ran.stdout, ran.stderr];
}

export function netinput(code: number, ...words: string[]): [string, string] {
  return run(code, process.env.NETINPUT_REPLAY ?? "netinput-replay", ...words);
}

/** Asserts that a log of the example with its bug gives the cause, the field and the line in the source. */
export function assertBugIsFound(log: string): void {
  const [json] = netinput(1, log, "--headless", "--json", ...COINS);
  const verdict = JSON.parse(json) as Verdict;
  const source = readFileSync(join(ROOT, "example/game.ts"), "utf8").split("\n");
  const line = source.findIndex((text) => text.includes("this.roll()")) + 1;
  assert.equal(verdict.cause, "rollback", json);
  assert.ok(
    verdict.fields?.some(({ path }) => path === "random"),
    json,
  );
  assert.deepEqual(
    [verdict.system, verdict.place?.file, verdict.place?.line],
    ["roll", "example/game.ts", line],
    json,
  );
}
