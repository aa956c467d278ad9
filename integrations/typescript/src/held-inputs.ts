// The inputs that repeat until a step changes them. Nothing here is changed once a game has seen it.

import { decode } from "./decode.js";
import type { Player } from "./game.js";

/** Who is in the match, and what each holds. */
export interface Held<Input> {
  readonly players: readonly Player[];
  /** The text of each of `players`, as the keys of a request's `inputs` have it. */
  readonly keys: readonly string[];
  readonly inputs: readonly Input[];
  /** The inputs of the server and of those who are not in the match. */
  readonly others: ReadonlyMap<string, Input>;
}

export const NOBODY: Held<never> = { players: [], keys: [], inputs: [], others: new Map<string, never>() };

/** The same inputs, with these players in the match. */
export function withPlayers<Input>(held: Held<Input>, players: readonly Player[]): Held<Input> {
  const others = new Map(held.others);
  held.keys.forEach((key, index) => others.set(key, held.inputs[index] as Input));
  const keys = players.map(String);
  return { players, keys, inputs: keys.map((key) => others.get(key) as Input), others };
}

/** The same players, with the inputs that a request brings. */
export function withInputs<Input>(held: Held<Input>, sent: Record<string, unknown>): Held<Input> {
  const inputs = held.inputs.slice();
  let others = held.others;
  for (const key of Object.keys(sent)) {
    const input = decode(sent[key]) as Input;
    const index = held.keys.indexOf(key);
    if (index >= 0) inputs[index] = input;
    else others = new Map(others).set(key, input);
  }
  return { players: held.players, keys: held.keys, inputs, others };
}

/** The same players, with the members of their inputs that a request replaces. */
export function withChanges<Input>(held: Held<Input>, changes: Record<string, unknown>): Held<Input> {
  const inputs = held.inputs.slice();
  for (const key of Object.keys(changes)) {
    const index = held.keys.indexOf(key);
    inputs[index] = { ...inputs[index], ...(decode(changes[key]) as Input) };
  }
  return { players: held.players, keys: held.keys, inputs, others: held.others };
}
