// What netinput runs: `netinput-replay LOG --headless --exec "node replay.js"`.

import { serve, type Turn } from "netinput/node";

import { Coins, type Input, type Setup, type World } from "./game.js";

await serve({
  game: "coins",
  reusable: true,
  start: (setup: Setup) => new Coins(setup),
  step: (game, turn: Turn<Input>) => game.step(turn.inputs),
  checksum: (game) => game.checksum(),
  state: (game) => game.world,
  save: (game) => game.save(),
  load: (game, saved) => game.load(saved),
  resume: (game, world: World) => (game.world = world),
});
