import { closeSync, openSync, writeFileSync } from "node:fs";

import { Log, type LogOptions } from "./log.js";

/** How many characters are gathered before they are written, by a game that never yields. */
const BATCH_LENGTH = 1 << 14;

/** A log in a file. A frame's lines are written when it ends, and when the process exits or throws. */
export class FileLog<Input = unknown> extends Log<Input> {
  #file: number | undefined;
  #unwritten = "";
  #isFlushDue = false;

  /** It throws if the file exists, so that no match is lost. */
  constructor(path: string, options: LogOptions) {
    super(options);
    this.#file = openSync(path, "wx");
    process.on("exit", this.#flush);
    this.open();
  }

  override close(): void {
    super.close();
    process.off("exit", this.#flush);
    this.#flush();
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  protected write(line: string): void {
    this.#unwritten += line;
    if (this.#unwritten.length >= BATCH_LENGTH) this.#flush();
    if (this.#isFlushDue) return;
    this.#isFlushDue = true;
    queueMicrotask(() => {
      this.#isFlushDue = false;
      this.#flush();
    });
  }

  readonly #flush = (): void => {
    const lines = this.#unwritten;
    this.#unwritten = "";
    if (lines && this.#file !== undefined) writeFileSync(this.#file, lines);
  };
}
