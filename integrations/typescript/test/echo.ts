// The echo game of docs/adapters.md.

import { type Player, probe, serve, type Turn } from "netinput/node";

interface Echo {
  ticks: number;
  setup: unknown;
  local_player: Player | null;
  inputs?: readonly unknown[];
  players?: readonly Player[];
  commands?: unknown[];
}

await serve({
  game: "echo",
  reusable: true,
  start: (setup, { localPlayer }): Echo => ({ ticks: 0, setup, local_player: localPlayer ?? null }),
  step(echo, turn: Turn<{ real?: unknown }>) {
    echo.inputs = turn.inputs;
    echo.players = turn.players;
    echo.commands = turn.commands.map((command) => command.value);
    probe("ticks", ++echo.ticks);
    probe("real", turn.inputs[0]?.real);
  },
  checksum: (echo) => echo.ticks,
  state: (echo) => echo,
  save: (echo) => ({ ...echo }),
  load: (echo, saved) => Object.assign(echo, saved),
  resume: (echo, state: Echo) => Object.assign(echo, state),
});
