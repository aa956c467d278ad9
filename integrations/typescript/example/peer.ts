// One machine in a match with rollback. It stands in for a netcode library, and bots stand in for people.

import type { Log, LogOptions } from "netinput";

import { Coins, type Input, type Setup, type World } from "./game.js";

const TICKS = 600;
/** How many ticks late the other player's inputs arrive. */
const DELAY = 4;
const IDLE: Input = { x: 0, y: 0, grab: false };

/** A player's input on a tick. It changes every dozen ticks or so. */
function bot(player: number, tick: number): Input {
  const bits = Math.imul(Math.floor(tick / (11 + 2 * player)) + 100 * player + 1, 2654435761) >>> 8;
  return { x: (bits % 3) - 1, y: ((bits >> 4) % 3) - 1, grab: (bits >> 8) % 2 === 0 };
}

/** Plays a whole match as the `local` player, and gives its log. */
export function play<L extends Log<Input>>(local: number, bug: boolean, open: (options: LogOptions) => L): L {
  const setup: Setup = { seed: 0x9e3779b97f4a7c15n, bug };
  const log = open({ game: "coins", tickRate: 60, setup, localPlayer: local, probes: true });
  const game = new Coins(setup);
  const remote = 1 - local;
  const arrived: Input[] = [];
  const saves: World[] = [];

  function run(tick: number): void {
    const remoteInput = arrived[tick] ?? arrived.at(-1) ?? IDLE;
    const inputs = [0, 1].map((player) => (player === local ? bot(local, tick) : remoteInput));
    saves[tick] = game.save();
    game.step(inputs);
    log.tick(tick, inputs, { checksum: game.checksum(), guessed: tick < arrived.length ? [] : [remote] });
  }

  function receive(input: Input, now: number): void {
    const tick = arrived.length;
    const wasGuessedRight = JSON.stringify(input) === JSON.stringify(arrived.at(-1) ?? IDLE);
    arrived.push(input);
    if (!wasGuessedRight) {
      game.load(saves[tick] as World);
      for (let again = tick; again < now; again++) run(again);
    }
    log.confirm(tick);
  }

  for (let tick = 0; tick < TICKS; tick++) {
    if (tick >= DELAY) receive(bot(remote, tick - DELAY), tick);
    run(tick);
  }
  log.close();
  return log;
}
