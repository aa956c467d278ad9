// Records both peers of a match in Node: `node record.js A B [--bug]`.

import { parseArgs } from "node:util";

import { FileLog } from "netinput/node";

import { play } from "./peer.js";

const { values, positionals } = parseArgs({ options: { bug: { type: "boolean" } }, allowPositionals: true });
if (positionals.length !== 2) throw new Error("name a log for each of the two peers");
positionals.forEach((path, player) =>
  play(player, values.bug ?? false, (options) => new FileLog(path, options)),
);
