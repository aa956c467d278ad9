// Records the first peer of a match in a browser, and downloads its log. `?bug` plants the bug.

import { MemoryLog } from "netinput";

import { play } from "./peer.js";

const bug = new URLSearchParams(location.search).has("bug");
play(0, bug, (options) => new MemoryLog(options)).download("browser.jsonl");
