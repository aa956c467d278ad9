import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { assertBugIsFound, COINS, netinput, ROOT, run, scratch } from "./project.js";

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  // Chromium does not start as root with its sandbox.
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];
const PATIENCE_MS = 150_000;

/** Opens the example's page in Chromium, and gives the path of the log that it downloads. */
async function recordInChromium(path: (name: string) => string, query: string): Promise<string> {
  const site = createServer((request, response) => {
    const file = join(ROOT, new URL(request.url ?? "", "http://localhost").pathname);
    if (!/\.(html|js)$/.test(file) || !existsSync(file)) return response.writeHead(404).end();
    response.setHeader("content-type", file.endsWith(".js") ? "text/javascript" : "text/html");
    return response.end(readFileSync(file));
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  mkdirSync(path("profile/Default"), { recursive: true });
  writeFileSync(
    path("profile/Default/Preferences"),
    JSON.stringify({ download: { default_directory: path("") } }),
  );
  const page = `http://127.0.0.1:${(site.address() as AddressInfo).port}/example/index.html${query}`;
  const words = [...FLAGS, `--user-data-dir=${path("profile")}`, page];
  const browser = spawn(process.env.CHROMIUM ?? "chromium", words, { stdio: "ignore", timeout: PATIENCE_MS });
  const ended = once(browser, "exit");
  const log = path("browser.jsonl");
  try {
    while (!existsSync(log))
      assert.ok(await Promise.race([sleep(100, true), ended.then(() => false)]), "no download");
  } finally {
    browser.kill();
    site.close();
    site.closeAllConnections();
    await ended;
  }
  return log;
}

test("a browser's recording agrees with a peer in Node, and replays in Node", async (t) => {
  const path = scratch(t);
  const log = await recordInChromium(path, "");
  run(0, "node", "dist/example/record.js", path("a"), path("b"));
  assert.match(readFileSync(log, "utf8"), /"name":"roll","file":"dist\/example\/game.js","line":\d+/);
  netinput(0, "diff", log, path("b"));
  netinput(0, log, "--headless", ...COINS);
});

test("a browser's recording of the planted bug gives its cause, field and line", async (t) => {
  assertBugIsFound(await recordInChromium(scratch(t), "?bug"));
});
