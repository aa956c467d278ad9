// What works anywhere. Files and replays are in `netinput/node`.

export type { Checksum, Command, Game, InputField, Player, Start, Turn } from "./game.js";
export { Log, type LogOptions, type TickDetails } from "./log.js";
export { MemoryLog } from "./memory-log.js";
export { probe } from "./probe.js";
