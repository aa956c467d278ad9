// A small game: two ships pick up coins. It knows nothing of netinput but `probe`.

import { probe } from "netinput";

export interface Input {
  x: number;
  y: number;
  grab: boolean;
}

export interface Setup {
  seed: bigint;
  /** Plants a bug: a load leaves the random generator as it is. */
  bug: boolean;
}

export interface World {
  random: bigint;
  nextCoin: number;
  /** Each ship's x and y. */
  ships: Float64Array;
  scores: number[];
  coins: Map<number, { x: number; y: number }>;
}

const SIZE = 8;
const REACH = 3;
const COINS = 3;

export class Coins {
  world: World;

  constructor(readonly setup: Setup) {
    this.world = {
      random: setup.seed,
      nextCoin: 0,
      ships: new Float64Array(4),
      scores: [0, 0],
      coins: new Map(),
    };
  }

  step(inputs: readonly Input[]): void {
    const { ships, scores, coins } = this.world;
    inputs.forEach((input, ship) => {
      const x = clamp((ships[2 * ship] ?? 0) + input.x / 3);
      const y = clamp((ships[2 * ship + 1] ?? 0) + input.y / 3);
      ships.set([x, y], 2 * ship);
      for (const [id, coin] of input.grab ? coins : []) {
        if (Math.abs(coin.x - x) + Math.abs(coin.y - y) > REACH) continue;
        coins.delete(id);
        scores[ship] = (scores[ship] ?? 0) + 1;
      }
    });
    while (coins.size < COINS) coins.set(this.world.nextCoin++, { x: this.roll(), y: this.roll() });
  }

  /** A hash of what the players see, as games often have. It misses the generator. */
  checksum(): number {
    const { ships, scores, coins } = this.world;
    const seen = [...ships, ...scores, ...[...coins.values()].flatMap(({ x, y }) => [x, y])];
    return seen.reduce((hash, value) => Math.imul(hash ^ (value * 1024), 16777619) >>> 0, 2166136261);
  }

  save(): World {
    return structuredClone(this.world);
  }

  load(saved: World): void {
    const random = this.setup.bug ? this.world.random : saved.random;
    this.world = { ...structuredClone(saved), random };
  }

  /** Its probe has the line that calls it, which tells one draw from another. */
  private roll(): number {
    this.world.random = BigInt.asUintN(64, this.world.random * 6364136223846793005n + 1442695040888963407n);
    return probe("roll", Number(this.world.random >> 40n) % SIZE, 1);
  }
}

function clamp(position: number): number {
  return Math.min(Math.max(position, 0), SIZE);
}
