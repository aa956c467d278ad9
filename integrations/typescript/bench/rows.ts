// Prints the benchmark's rows: what, our seconds and the baseline's. Each figure is of whole processes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";

const RUNS = 3;
const LOG = "party.jsonl";
const TRACE = "party.ron.zst";
const NETINPUT = process.env.NETINPUT_REPLAY ?? "netinput-replay";
const PLAY = [
  "dist/bench/play.js",
  process.env.NETINPUT_BENCH_SEED ?? "1",
  process.env.NETINPUT_BENCH_TICKS ?? "216000",
];

/** The shortest time of a program that must succeed, and what it printed. */
function bestOf(program: string, words: string[], prepare?: () => void): { seconds: number; output: string } {
  let seconds = Infinity;
  let output = "";
  for (let run = 0; run < RUNS; run++) {
    prepare?.();
    const start = performance.now();
    output = execFileSync(program, words, { encoding: "utf8", stdio: "pipe" });
    seconds = Math.min(seconds, (performance.now() - start) / 1000);
  }
  return { seconds, output };
}

const alone = bestOf("node", PLAY);
const recording = bestOf("node", [...PLAY, LOG], () => rmSync(LOG, { force: true }));
assert.equal(recording.output, alone.output);
execFileSync(NETINPUT, ["import", LOG, "-o", TRACE, "--force"], { stdio: "pipe" });
const replaying = bestOf(NETINPUT, [TRACE, "--headless", "--exec", "node dist/bench/play.js"]);
console.log(`TypeScript: replaying party\t${replaying.seconds}\t${alone.seconds}`);
console.log(`TypeScript: recording party\t${recording.seconds}\t${alone.seconds}`);
