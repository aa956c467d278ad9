import assert from "node:assert/strict";
import { test } from "node:test";

import { assertBugIsFound, COINS, netinput, run, scratch } from "./project.js";

test("two sound peers with rollbacks raise no alarm", (t) => {
  const path = scratch(t);
  run(0, "node", "dist/example/record.js", path("a"), path("b"));
  assert.match(netinput(0, "info", path("a"))[0], /[1-9]\d* rollbacks/);
  netinput(0, "diff", path("a"), path("b"));
  netinput(0, path("a"), path("b"), "--headless", ...COINS);
  netinput(0, "synctest", path("a"), ...COINS);
  assert.match(netinput(0, "conform", path("a"), ...COINS)[0], /ok +export and resume/);
});

test("the planted bug gives its cause, field and line, and shrinks", (t) => {
  const path = scratch(t);
  run(0, "node", "dist/example/record.js", path("a"), path("b"), "--bug");
  netinput(1, "diff", path("a"), path("b"));
  assertBugIsFound(path("a"));
  netinput(0, "shrink", path("a"), "-o", path("small.ron.zst"), ...COINS);
  assertBugIsFound(path("small.ron.zst"));
});

test("the echo game passes every check of conform", () => {
  assert.match(netinput(0, "conform", "--exec", "node dist/test/echo.js")[0], / 0 failed, 0 skipped/);
});
