// Carrying out netinput's requests. See docs/protocol.md.

import { decode } from "./decode.js";
import { encode, encodeScalar } from "./encode.js";
import type { Command, Game, Player } from "./game.js";
import { type Held, NOBODY, withChanges, withInputs, withPlayers } from "./held-inputs.js";
import { listen } from "./probe.js";

/** A request as `JSON.parse` gives it. Each `op` has only a few of the keys. */
export interface Request {
  id: number;
  op: string;
  tick: number;
  tick_rate: number;
  save: number;
  setup?: unknown;
  resume?: unknown;
  local_player?: unknown;
  players?: unknown[];
  inputs?: Record<string, unknown>;
  changes?: Record<string, unknown>;
  presence?: { player: unknown; joined: boolean }[];
  commands?: unknown[];
  probes?: boolean;
  break?: boolean;
  then?: string;
}

const UNSUPPORTED = ',"unsupported":true';
const NONE: readonly never[] = Object.freeze([]);

/** One game's end of the protocol. An answer is a reply's keys after its id, each after a comma. */
export class Server<Match, Input, Setup, Saved> {
  readonly #game: Game<Match, Input, Setup, Saved>;
  readonly #saves = new Map<number, { saved: Saved; held: Held<Input> }>();
  /** netinput starts a match before it asks anything of one. */
  #match!: Match;
  #held: Held<Input> = NOBODY;

  constructor(game: Game<Match, Input, Setup, Saved>) {
    if (!game.save !== !game.load) throw new TypeError("netinput needs both `save` and `load`, or neither");
    if (game.resume && !game.state) throw new TypeError("netinput needs `state` to `resume` from");
    this.#game = game;
  }

  /** Only the answer to a `start` has to be waited for. */
  answer(request: Request): string | Promise<string> {
    switch (request.op) {
      case "step":
        return this.#step(request);
      case "save":
        return this.#save(request.save);
      case "load":
        return this.#load(request.save);
      case "forget":
        this.#saves.delete(request.save);
        return "";
      case "start":
        return this.#start(request);
      case "hello":
        return this.#hello();
      default:
        return this.#show(request.op);
    }
  }

  #hello(): string {
    const { game, build, reusable, input } = this.#game;
    const offered = (["checksum", "state", "save", "resume"] as const).filter((name) => this.#game[name]);
    const can = [...offered, "probes", "changes"];
    const hello = { version: 1, game, build, can, reusable, input, numbers: "tagged", buffers: true };
    return `,"hello":${JSON.stringify(hello)}`;
  }

  async #start(request: Request): Promise<string> {
    const localPlayer = (decode(request.local_player) ?? undefined) as Player | undefined;
    const start = { tick: request.tick, tickRate: request.tick_rate, localPlayer };
    this.#saves.clear();
    this.#match = await this.#game.start(decode(request.setup) as Setup, start);
    this.#held = withInputs(
      withPlayers(NOBODY, decode(request.players ?? []) as Player[]),
      request.inputs ?? {},
    );
    if ("resume" in request) this.#game.resume?.(this.#match, decode(request.resume) as never);
    return "";
  }

  #step(request: Request): string {
    const before = request.players
      ? withPlayers(this.#held, decode(request.players) as Player[])
      : this.#held;
    let held = request.inputs ? withInputs(before, request.inputs) : before;
    if (request.changes) held = withChanges(held, request.changes);
    this.#held = held;
    const probes: string[] | undefined = request.probes ? [] : undefined;
    const stopListening = probes && listen(probes);
    try {
      // eslint-disable-next-line no-debugger -- `netinput-replay debug` asks to stop before this step.
      if (request.break) debugger;
      const result = this.#game.step(this.#match, {
        tick: request.tick,
        players: held.players,
        inputs: held.inputs,
        previous: before.inputs,
        joined: changedPresence(request, true),
        left: changedPresence(request, false),
        commands: request.commands ? (decode(request.commands) as Command[]) : NONE,
        server: held.others.get("server"),
      });
      if (result instanceof Promise)
        throw new TypeError("`step` returned a promise: a tick must run at once");
    } finally {
      stopListening?.();
    }
    return (request.then ? this.#show(request.then) : "") + (probes ? `,"probes":[${probes.join()}]` : "");
  }

  #save(number: number): string {
    if (!this.#game.save) return UNSUPPORTED;
    this.#saves.set(number, { saved: this.#game.save(this.#match), held: this.#held });
    return "";
  }

  #load(number: number): string {
    if (!this.#game.load) return UNSUPPORTED;
    const save = this.#saves.get(number);
    if (!save) throw new RangeError(`there is no save ${number}`);
    this.#game.load(this.#match, save.saved);
    this.#held = save.held;
    return "";
  }

  #show(op: string): string {
    const game = this.#game;
    if (op === "checksum" && game.checksum)
      return `,"checksum":${encodeScalar(game.checksum(this.#match), "checksum")}`;
    if ((op === "state" || op === "export") && game.state)
      return `,"state":${encode(game.state(this.#match), "state")}`;
    return UNSUPPORTED;
  }
}

function changedPresence({ presence }: Request, joined: boolean): readonly Player[] {
  if (!presence) return NONE;
  return presence
    .filter((change) => change.joined === joined)
    .map((change) => decode(change.player) as Player);
}
