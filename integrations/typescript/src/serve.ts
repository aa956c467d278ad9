// Answering netinput on a Node process's stdin and stdout.

import type { Game } from "./game.js";
import { type Request, Server } from "./server.js";

/** Replies are written once their batch is done, or is this many characters. */
const BATCH_LENGTH = 1 << 16;

/** Whether netinput started this process. */
export function isDriven(): boolean {
  return "NETINPUT_PROTOCOL" in process.env;
}

/** Answers netinput until stdin ends, and then exits. So what follows `await serve(…)` never runs. */
export async function serve<Match, Input, Setup, Saved>(
  game: Game<Match, Input, Setup, Saved>,
): Promise<never> {
  const server = new Server(game);
  let partLine = "";
  for await (const text of process.stdin.setEncoding("utf8") as AsyncIterable<string>) {
    const lines = text.split("\n");
    lines[0] = partLine + (lines[0] ?? "");
    partLine = lines.pop() ?? "";
    let replies = "";
    for (const line of lines) {
      const request = JSON.parse(line) as Request;
      let answer;
      try {
        answer = server.answer(request);
        if (typeof answer !== "string") answer = await answer;
      } catch (error) {
        answer = `,"error":${JSON.stringify((error instanceof Error && error.stack) || String(error))}`;
      }
      replies += `{"netinput":${request.id}${answer}}\n`;
      if (replies.length >= BATCH_LENGTH) {
        await write(replies);
        replies = "";
      }
    }
    await write(replies);
  }
  process.exit();
}

function write(text: string): Promise<unknown> {
  return new Promise((resolve) => process.stdout.write(text, resolve));
}
