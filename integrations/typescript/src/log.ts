// Writing a match as the JSON Lines that netinput reads.

import { encode, encodeScalar } from "./encode.js";
import type { Checksum, Command, Player } from "./game.js";
import { LastJson } from "./last-json.js";
import { listen } from "./probe.js";

/** What a log says before its first tick. */
export interface LogOptions {
  game: string;
  tickRate: number;
  /** The seed, the map: whatever a match starts from. */
  setup?: unknown;
  /** A version or a commit. */
  build?: string;
  /** The players' own ids, in slot order. */
  players?: readonly Player[];
  /** Whose machine writes the log. */
  localPlayer?: Player;
  /** Whether each tick keeps the calls of `probe` since the tick before. */
  probes?: boolean;
}

/** What a tick had besides its players' inputs. */
export interface TickDetails<Input> {
  /** The checksum after the tick. */
  checksum?: Checksum | undefined;
  /** The state after the tick. */
  state?: unknown;
  /** The players whose input is a guess. */
  guessed?: readonly Player[];
  join?: readonly Player[];
  leave?: readonly Player[];
  commands?: readonly Command[];
  server?: Input;
}

/** A match's log. A subclass says where its lines go. */
export abstract class Log<Input = unknown> {
  readonly #header: string;
  readonly #players: readonly Player[] | undefined;
  readonly #keepsProbes: boolean;
  readonly #probes: string[] = [];
  #stopListening: (() => void) | undefined;
  /** Each player's key, and the input that they would repeat if they were left out of `#nextTick`. */
  readonly #written = new Map<Player, { key: string; input: LastJson }>();
  #nextTick: number | undefined;
  #isClosed = false;

  protected constructor({ game, tickRate, setup, build, players, localPlayer, probes }: LogOptions) {
    let header = `{"game":${encodeScalar(game, "game")},"tick_rate":${encodeScalar(tickRate, "tickRate")}`;
    if (setup !== undefined) header += `,"setup":${encode(setup, "setup")}`;
    if (build !== undefined) header += `,"build":${JSON.stringify(build)}`;
    if (localPlayer !== undefined) header += `,"local_player":${encodeScalar(localPlayer, "localPlayer")}`;
    this.#header = `${header}${playerList("players", players)}}\n`;
    this.#players = players && [...players];
    this.#keepsProbes = probes ?? false;
  }

  /**
   * Adds a tick that has just run. `inputs` are as they were sent: in slot order, or by player.
   *
   * With rollback, call it for every run of every tick, and `confirm` those that are final.
   */
  tick(
    tick: number,
    inputs: readonly (Input | undefined)[] | ReadonlyMap<Player, Input>,
    { checksum, state, guessed, join, leave, commands, server }: TickDetails<Input> = {},
  ): void {
    // A tick that goes back, a join and a leave each change what a player who is left out would repeat.
    if (tick !== this.#nextTick || join?.length || leave?.length) this.#written.clear();
    this.#nextTick = undefined;
    let changed = "";
    if ("get" in inputs) {
      for (const [player, input] of inputs) changed += this.#change(player, input);
    } else {
      for (let slot = 0; slot < inputs.length; slot++) {
        changed += this.#change(this.#players?.[slot] ?? slot, inputs[slot]);
      }
    }
    changed += this.#change("server", server);
    let line = `{"tick":${encodeScalar(tick, "tick")}`;
    if (changed) line += `,"inputs":{${changed.slice(1)}}`;
    line += playerList("guessed", guessed) + playerList("join", join) + playerList("leave", leave);
    if (commands?.length) line += `,"commands":[${commands.map(encodeCommand).join()}]`;
    if (checksum !== undefined) line += `,"checksum":${encodeScalar(checksum, "checksum")}`;
    if (state !== undefined) line += `,"state":${encode(state, "state")}`;
    if (this.#keepsProbes) line += `,"probes":[${this.#probes.splice(0).join()}]`;
    this.#add(line + "}\n");
    if (!leave?.length) this.#nextTick = tick + 1;
  }

  /** No tick up to this one will run again. Call it after the rollback that corrects them. */
  confirm(tick: number): void {
    this.#add(`{"confirm":${encodeScalar(tick, "tick")}}\n`);
  }

  /** The game found that it disagrees with a peer about the state after this tick. */
  desync(tick: number): void {
    this.#add(`{"desync":${encodeScalar(tick, "tick")}}\n`);
  }

  /** Marks the last tick with a note. */
  note(text: string): void {
    this.#add(`{"note":${JSON.stringify(text)}}\n`);
  }

  /** Ends the log, and stops keeping probes. */
  close(): void {
    this.#isClosed = true;
    this.#stopListening?.();
  }

  /** Writes the header, and starts keeping probes. A subclass calls it once it can `write`. */
  protected open(): void {
    this.write(this.#header);
    if (this.#keepsProbes) this.#stopListening = listen(this.#probes);
  }

  /** Takes one whole line. */
  protected abstract write(line: string): void;

  #add(line: string): void {
    if (this.#isClosed) throw new Error("this netinput log is closed");
    this.write(line);
  }

  /** A player's entry in `inputs`, after a comma. It is empty if they repeat their last. */
  #change(player: Player, input: Input | undefined): string {
    if (input === undefined) return "";
    let last = this.#written.get(player);
    if (!last) {
      last = { key: `,${JSON.stringify(String(player))}:`, input: new LastJson("input") };
      this.#written.set(player, last);
    }
    return last.input.update(input) ? last.key + last.input.text : "";
  }
}

function playerList(key: string, players: readonly Player[] | undefined): string {
  return players?.length ? `,"${key}":[${players.map((player) => encodeScalar(player, key)).join()}]` : "";
}

function encodeCommand({ player, value }: Command): string {
  return `{"player":${encodeScalar(player, "player")},"value":${encode(value, "command")}}`;
}
