import assert from "node:assert/strict";
import { test } from "node:test";

import { FileLog, MemoryLog } from "netinput/node";

import { netinput, scratch } from "./project.js";
import { SAMPLES } from "./samples.js";

function logState(path: string, state: unknown): string {
  const log = new FileLog(path, { game: "g", tickRate: 60 });
  log.tick(0, [{}], { state });
  log.close();
  return path;
}

function refusal(state: unknown): () => void {
  return () => new MemoryLog({ game: "g", tickRate: 60 }).tick(0, [], { state });
}

test("every kind of value reaches a replay as a set-up, an input and a command, by way of a trace", (t) => {
  const path = scratch(t);
  const log = new FileLog(path("log"), { game: "samples", tickRate: 60, setup: SAMPLES });
  SAMPLES.forEach((value, tick) =>
    log.tick(tick, [{ [`field${tick}`]: value }], { commands: [{ player: 0, value }], state: { value } }),
  );
  log.close();
  netinput(0, "import", path("log"), "-o", path("t.ron.zst"));
  netinput(0, path("t.ron.zst"), "--headless", "--exec", "node dist/test/sample-game.js");
});

test("states that JSON.stringify would make the same differ, at a path that names the part", (t) => {
  const path = scratch(t);
  const pairs: [unknown, unknown, string][] = [
    [new Map([[7, { hp: 1 }]]), new Map([[7, { hp: 2 }]]), "part.7.hp"],
    [
      new Map([
        [1, 0],
        [2, 0],
      ]),
      new Map([
        [2, 0],
        [1, 0],
      ]),
      "part.$Map",
    ],
    [new Set([1, 2]), new Set([2, 1]), "part.$Set"],
    [NaN, Infinity, "part"],
    [new Float32Array([1, NaN]), new Float32Array([1, Infinity]), "part.$Float32Array[1]"],
  ];
  pairs.forEach(([a, b, where], index) => {
    const logs = [a, b].map((part, side) => logState(path(`${index}-${side}`), { part }));
    const [report] = netinput(1, "diff", ...logs);
    assert.ok(report.includes(`${where}:`), report);
  });
});

test("what cannot be carried is refused by its path", () => {
  class Secret {
    #count = 0;
    next(): number {
      return this.#count++;
    }
  }
  class Derived extends Secret {}
  const cycle: Record<string, unknown> = {};
  cycle.self = cycle;
  assert.throws(refusal({ ships: [{ onHit: Math.abs }] }), /state\.ships\[0\]\.onHit: it is a function/);
  assert.throws(refusal(new Map([["seen", new WeakSet()]])), /state\.seen: it is of the type WeakSet/);
  assert.throws(refusal({ random: new Derived() }), /state\.random: Derived has #private fields/);
  assert.throws(refusal(cycle), /state\.self\.self.*holds itself/);
});

test("a class gives its fields, or what its toJSON gives", async () => {
  class Ship {
    hp = 3;
  }
  class Generator {
    #seed = 9;
    toJSON(): unknown {
      return { seed: this.#seed };
    }
  }
  const log = new MemoryLog({ game: "g", tickRate: 60, setup: [new Ship(), new Generator()] });
  assert.equal(await log.blob().text(), '{"game":"g","tick_rate":60,"setup":[{"hp":3},{"seed":9}]}\n');
});
