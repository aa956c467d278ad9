// The party workload of docs/performance.md: four players whose sticks turn, and a hundred bodies.

export interface Input {
  move: { x: number; y: number };
  aim: { x: number; y: number };
  jump: boolean;
  fire: boolean;
  slot: number;
}

const PLAYERS = 4;
const BODIES = 100;
const DT = 1 / 60;

const float = new Float64Array(1);
const floatWords = new Int32Array(float.buffer);

export class Party {
  readonly bodies = Array.from({ length: BODIES }, (_, n) => ({
    x: ((n * 7) % 190) - 95,
    y: ((n * 13) % 190) - 95,
    vx: (n % 9) * 5 - 21,
    vy: (n % 7) * 6 - 17,
    spin: 0,
  }));

  step(inputs: readonly Input[]): void {
    inputs.forEach(({ move, aim, jump, fire, slot }, player) => {
      const body = this.bodies[player];
      if (!body) return;
      body.vx = (body.vx + move.x + aim.x * 0.25) * 0.99;
      body.vy = (body.vy + move.y + aim.y * 0.25 + Number(jump)) * 0.99;
      body.spin += Number(fire) * slot;
    });
    for (const body of this.bodies) {
      body.x += body.vx * DT;
      body.y += body.vy * DT;
      body.spin += DT;
      if (Math.abs(body.x) > 100) body.vx = -Math.sign(body.x) * Math.abs(body.vx);
      if (Math.abs(body.y) > 100) body.vy = -Math.sign(body.y) * Math.abs(body.vy);
    }
  }

  /** FNV-1a over every float's bits, a word at a time. */
  checksum(): number {
    let hash = 2166136261 | 0;
    for (const { x, y, vx, vy, spin } of this.bodies)
      hash = mix(mix(mix(mix(mix(hash, x), y), vx), vy), spin);
    return hash >>> 0;
  }
}

function mix(hash: number, value: number): number {
  float[0] = value;
  return Math.imul(Math.imul(hash ^ (floatWords[0] ?? 0), 16777619) ^ (floatWords[1] ?? 0), 16777619);
}

/** Gives each tick's inputs in turn. It changes the same objects, as a game that polls its devices does. */
export function bots(seed: number): () => readonly Input[] {
  let bits = seed;
  const random = () => (bits = (Math.imul(bits, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const stick = (axis: number) => Math.fround(Math.round(axis * 32767) / 32767);
  const angles = new Float64Array(PLAYERS);
  const inputs = Array.from(angles, (): Input => ({
    move: { x: 0, y: 0 },
    aim: { x: 0, y: 0 },
    jump: false,
    fire: false,
    slot: 0,
  }));
  return () => {
    inputs.forEach((input, player) => {
      if (random() < 0.04) input.move.x = Math.floor(random() * 3) - 1;
      if (random() < 0.03) input.move.y = Math.floor(random() * 3) - 1;
      if (random() < (input.jump ? 0.15 : 0.015)) input.jump = !input.jump;
      if (random() < (input.fire ? 0.12 : 0.03)) input.fire = !input.fire;
      if (random() < 0.002) input.slot = Math.floor(random() * 4);
      if (random() < 0.5) return;
      const angle = (angles[player] = (angles[player] ?? 0) + (random() - 0.5) * 0.2);
      input.aim.x = stick(Math.cos(angle));
      input.aim.y = stick(Math.sin(angle));
    });
    return inputs;
  };
}
