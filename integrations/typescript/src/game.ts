// What a game tells netinput about itself, and what it is given.

/** A slot from 0 to 63, or the game's own id for a player. */
export type Player = number | bigint | string;

/** A hash of the state. */
export type Checksum = number | bigint | string;

/** A one-off message from a player. */
export interface Command {
  readonly player: Player;
  readonly value: unknown;
}

/** What a game is given to run one tick. It may keep any of it, and must change none. */
export interface Turn<Input> {
  readonly tick: number;
  /** Who is in the match, in slot order. */
  readonly players: readonly Player[];
  /** The input of each of `players`. */
  readonly inputs: readonly Input[];
  /** The last tick's input of each of `players`, if they had one. */
  readonly previous: readonly (Input | undefined)[];
  readonly joined: readonly Player[];
  readonly left: readonly Player[];
  readonly commands: readonly Command[];
  /** The server's input, if the log has one. */
  readonly server: Input | undefined;
}

/** How a match begins, besides its set-up. */
export interface Start {
  /** The first tick that will run. */
  readonly tick: number;
  readonly tickRate: number;
  /** Whose machine this run stands for, if the log says. */
  readonly localPlayer: Player | undefined;
}

/** One field of a declared input. Its name is a path, such as `move.x`. */
export interface InputField {
  name: string;
  type: "bool" | "int" | "uint" | "float" | "float32" | "enum";
  default?: boolean | number | string;
  min?: number;
  max?: number;
  members?: readonly string[];
}

/** How netinput runs a game. `Match` is whatever the game keeps a match in. */
export interface Game<Match, Input, Setup, Saved> {
  /** The name that its logs have. */
  game: string;
  /** A version or a commit, as its logs have it. */
  build?: string;
  /** Whether one process may run many matches: true if nothing of a match lives outside `Match`. */
  reusable?: boolean;
  /** The input's fields. With them, netinput bounds and repairs inputs, and can play scripts. */
  input?: readonly InputField[];
  start: (setup: Setup, start: Start) => Match | Promise<Match>;
  /** Runs one tick. It must have ended when it returns. */
  step: (match: Match, turn: Turn<Input>) => unknown;
  /** The checksum, as the log has it. */
  checksum?: (match: Match) => Checksum;
  /** The state, as the log has it. It lets netinput name the field that differs. */
  state?: (match: Match) => unknown;
  /** The game's own save. What that leaves out is what netinput finds. */
  save?: (match: Match) => Saved;
  /** The game's own load. It changes `match`, and one save may be loaded many times. */
  load?: (match: Match, saved: Saved) => void;
  /** Carries a new match on from what `state` gave, for a trimmed trace. Classes come as plain objects. */
  resume?: (match: Match, state: never) => void;
}
