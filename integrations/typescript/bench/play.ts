// Plays the party and prints the seconds that its loop took, and its last checksum:
// `node play.js SEED TICKS [LOG]`. Under netinput, it replays.

import { FileLog, isDriven, serve, type Turn } from "netinput/node";

import { bots, type Input, Party } from "./party.js";

if (isDriven()) {
  await serve({
    game: "party",
    start: () => new Party(),
    step: (party, turn: Turn<Input>) => party.step(turn.inputs),
    checksum: (party) => party.checksum(),
  });
}

function play(seed: number, ticks: number, log: FileLog<Input> | undefined): string {
  const party = new Party();
  const nextInputs = bots(seed);
  let checksum = 0;
  const start = performance.now();
  for (let tick = 0; tick < ticks; tick++) {
    const inputs = nextInputs();
    party.step(inputs);
    checksum = party.checksum();
    log?.tick(tick, inputs, { checksum });
  }
  log?.close();
  return `${(performance.now() - start) / 1000} ${checksum}`;
}

const [seed, ticks, path] = process.argv.slice(2);
const log = path === undefined ? undefined : new FileLog<Input>(path, { game: "party", tickRate: 60 });
console.log(play(Number(seed), Number(ticks), log));
