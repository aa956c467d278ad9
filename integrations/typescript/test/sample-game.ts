// A game that throws unless it is given the values of samples.ts, as `values.test.ts` logs them.

import assert from "node:assert/strict";

import { serve, type Turn } from "netinput/node";

import { SAMPLES } from "./samples.js";

await serve({
  game: "samples",
  start(setup) {
    assert.deepEqual(setup, SAMPLES);
    return { tick: 0 };
  },
  step(match, { tick, inputs, commands }: Turn<unknown>) {
    assert.deepEqual(inputs, [{ [`field${tick}`]: SAMPLES[tick] }]);
    assert.deepEqual(commands, [{ player: 0, value: SAMPLES[tick] }]);
    match.tick = tick;
  },
  state: (match) => ({ value: SAMPLES[match.tick] }),
});
