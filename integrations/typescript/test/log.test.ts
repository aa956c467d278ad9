import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";

import { FileLog, MemoryLog, probe } from "netinput/node";

import { netinput, run, scratch } from "./project.js";

const OPTIONS = { game: "g", tickRate: 60 };

async function ticksOf(log: MemoryLog): Promise<unknown[]> {
  const lines = (await log.blob().text()).trimEnd().split("\n");
  return lines.slice(1).map((line): unknown => JSON.parse(line));
}

test("an input is left out only where netinput would repeat the same", async () => {
  const log = new MemoryLog({ ...OPTIONS, players: ["ann", 99n] });
  const input = { x: 0 };
  log.tick(0, [input, { x: 5 }]);
  log.tick(1, [input, { x: 5 }]);
  input.x = -0;
  log.tick(2, [input, { x: 5 }]);
  log.tick(2, new Map([["ann", input]]));
  assert.deepEqual(await ticksOf(log), [
    { tick: 0, inputs: { ann: { x: 0 }, 99: { x: 5 } } },
    { tick: 1 },
    { tick: 2, inputs: { ann: { x: -0 } } },
    { tick: 2, inputs: { ann: { x: -0 } } },
  ]);
});

test("each tick's line gives that tick's input, however its shape changes", async () => {
  let bits = 1;
  const pick = (count: number) => (bits = (bits * 48271) % 2147483647) % count;
  const make = (levels: number): unknown => {
    const entries = () => ["a", "b"].filter(() => pick(3)).map((key) => [key, make(levels - 1)]);
    return levels > 0 && pick(4) ? Object.fromEntries(entries()) : [0, 1, null, [0]][pick(4)];
  };
  const inputs = Array.from({ length: 2000 }, (_, tick) => make(tick < 1500 ? 1 : 6));
  const log = new MemoryLog(OPTIONS);
  inputs.forEach((input, tick) => log.tick(tick, [input]));
  let held: unknown;
  const lines = (await ticksOf(log)) as { inputs?: { 0: unknown } }[];
  assert.deepEqual(
    lines.map((line) => (held = line.inputs ? line.inputs[0] : held)),
    inputs,
  );
});

test("an input that a refused tick had is written again", async () => {
  const log = new MemoryLog(OPTIONS);
  log.tick(0, [1]);
  assert.throws(() => log.tick(1, [2], { state: Symbol() }));
  log.tick(1, [2]);
  assert.deepEqual((await ticksOf(log))[1], { tick: 1, inputs: { 0: 2 } });
});

test("a probe keeps its value as it was, with its caller's line in the TypeScript", async () => {
  const roll = (value: number[]) => probe("roll", value, 1);
  const log = new MemoryLog({ ...OPTIONS, probes: true });
  roll([1]).push(2); // The marked line.
  log.tick(0, []);
  log.close();
  const line =
    readFileSync("test/log.test.ts", "utf8")
      .split("\n")
      .findIndex((text) => /marked line\.$/.test(text)) + 1;
  assert.deepEqual(await ticksOf(log), [
    { tick: 0, probes: [{ name: "roll", file: "test/log.test.ts", line, value: [1] }] },
  ]);
  assert.doesNotThrow(() => probe("nobody listens", Symbol()));
});

test("a call from untyped code is refused, and does not spoil the log", async () => {
  assert.throws(
    () => new MemoryLog({ game: "g", tick_rate: 60 } as never),
    /tickRate: its type is undefined/,
  );
  const log = new MemoryLog(OPTIONS);
  assert.throws(
    () => log.tick(0, [1], { checksum: new Uint8Array(16) as never }),
    /checksum: its type is object/,
  );
  assert.deepEqual(await ticksOf(log), []);
});

test("a file that exists is kept", (t) => {
  const path = scratch(t)("log");
  writeFileSync(path, "a match");
  assert.throws(() => new FileLog(path, OPTIONS), /EEXIST/);
  assert.equal(readFileSync(path, "utf8"), "a match");
});

test("a game that throws, exits or is killed between frames has written its last tick", (t) => {
  const path = scratch(t);
  const kill = "setTimeout(() => process.kill(process.pid, 'SIGKILL'))";
  for (const [index, ending] of ["throw 1", "process.exit(1)", kill].entries()) {
    const log = path(String(index));
    const game = `import { FileLog } from "netinput/node";
      setTimeout(() => { new FileLog(process.argv[1], ${JSON.stringify(OPTIONS)}).tick(0, [1]); ${ending} });`;
    run(0, "sh", "-c", '! node --input-type=module -e "$0" "$1"', game, log);
    assert.match(readFileSync(log, "utf8"), /\{"tick":0.*\n$/);
  }
});

test("a replay gives joins, leaves, the last inputs and the server's, and an error has its tick", (t) => {
  const path = scratch(t);
  const log = new FileLog<number>(path("log"), { ...OPTIONS, players: ["ann", "bob"] });
  const turn = (
    players: string[],
    inputs: number[],
    previous: unknown[],
    joined: string[],
    left: string[],
  ) => ({
    state: { players, inputs, previous, joined, left, server: 9 },
  });
  log.tick(0, [undefined, 1], { server: 9, ...turn(["bob"], [1], [undefined], ["bob"], []) });
  log.tick(1, [2, 3], turn(["ann", "bob"], [2, 3], [undefined, 1], ["ann"], []));
  log.tick(2, [undefined, 3], { leave: ["ann"], ...turn(["bob"], [3], [3], [], ["ann"]) });
  log.close();
  const game = (step: string) => {
    const script = `import { serve } from "${import.meta.resolve("netinput/node")}";
      await serve({ game: "g", start: async () => ({}), state: (match) => match,
        step(match, { tick, commands, ...turn }) { ${step} } });`;
    writeFileSync(path("game.mjs"), script);
    return [path("log"), "--headless", "--exec", `node "${path("game.mjs")}"`];
  };
  netinput(0, ...game("console.log('noise'); Object.assign(match, turn)"));
  const said = netinput(
    2,
    ...game("Object.assign(match, turn); if (tick === 2) throw new Error('boom')"),
  ).join("");
  assert.match(said, /on tick 2: Error: boom/);
});

test("debug stops an attached debugger before the tick that it names, and before no other", (t) => {
  const path = scratch(t);
  const log = new FileLog(path("log"), OPTIONS);
  for (const tick of [0, 1, 2, 3]) log.tick(tick, [tick], { checksum: tick });
  log.close();
  const script = `import { appendFileSync } from "node:fs";
    import { Session } from "node:inspector";
    import { serve } from "${import.meta.resolve("netinput/node")}";
    let last;
    const session = new Session();
    session.connect();
    session.on("Debugger.paused", () => appendFileSync(process.argv[2], "after " + last));
    session.post("Debugger.enable");
    await serve({ game: "g", start: () => 0, step: (_, turn) => (last = turn.tick), checksum: () => last });`;
  writeFileSync(path("game.mjs"), script);
  netinput(0, "debug", path("log"), "--tick", "2", "--exec", `node "${path("game.mjs")}" "${path("stops")}"`);
  assert.equal(readFileSync(path("stops"), "utf8"), "after 1");
});
