import { Log, type LogOptions } from "./log.js";

/** How many characters are gathered before they move out of the script's heap, into a blob. */
const PART_LENGTH = 1 << 20;
/** How long a browser is given to start reading a download. */
const DOWNLOAD_MS = 60_000;

/** A log in memory, for a browser. Download or send it before the page closes. */
export class MemoryLog<Input = unknown> extends Log<Input> {
  readonly #parts: Blob[] = [];
  #latest = "";

  constructor(options: LogOptions) {
    super(options);
    this.open();
  }

  /** The log so far, such as for the body of a `fetch`. */
  blob(): Blob {
    return new Blob([...this.#parts, this.#latest], { type: "application/jsonl" });
  }

  /** Hands the log so far to the browser, as a file to save. It needs a page, and not a worker. */
  download(name: string): void {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(this.blob());
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
  }

  protected write(line: string): void {
    this.#latest += line;
    if (this.#latest.length < PART_LENGTH) return;
    this.#parts.push(new Blob([this.#latest]));
    this.#latest = "";
  }
}
