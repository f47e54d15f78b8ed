// Opens and closes the overlay, and acts on what its frame asks of the page.

import type { Shortcut } from "../../generated/protocol.ts";
import { rememberFocus } from "./focus.ts";
import { OverlayFrame } from "./frame.ts";
import { type FromFrame, replay, type ToFrame } from "./link.ts";
import { insertIntoPrompt } from "./prompt.ts";

const WATCH_MS = 500;

export class Overlay {
  /** Opens it; `null` while the key is off or not yet known. */
  key: Shortcut | null = null;
  #frame: OverlayFrame | null = null;
  /** Present while it is open. */
  #visit: { restoreFocus: () => void; shown: boolean; watch: number } | null = null;

  /** `watch` runs now and then while it is open: a frame that dies sends no word of it. */
  constructor(private readonly watch: () => void) {}

  get isOpen(): boolean {
    return this.#visit !== null && this.#frame?.intact === true;
  }

  owns(secret: string): boolean {
    return this.#frame?.secret === secret;
  }

  /** Loads the frame, hidden. That takes about ten times as long as showing it. */
  prepare(): OverlayFrame {
    if (!this.#frame?.intact) {
      this.#discardFrame();
      this.#frame = new OverlayFrame((message) => this.#obey(message));
    }
    return this.#frame;
  }

  open(): void {
    const frame = this.prepare();
    clearInterval(this.#visit?.watch);
    const watch = window.setInterval(this.watch, WATCH_MS);
    this.#visit = { restoreFocus: rememberFocus(), shown: false, watch };
    frame.show();
    frame.send({ type: "open" });
  }

  send(message: ToFrame): void {
    this.#frame?.send(message);
  }

  close(): void {
    const visit = this.#visit;
    if (!visit) return;
    this.#visit = null;
    clearInterval(visit.watch);
    this.send({ type: "closed" });
    this.#frame?.hide();
    // A frame that never answered may have failed to load, so the next try gets a new one.
    if (!visit.shown) this.#discardFrame();
    visit.restoreFocus();
  }

  remove(): void {
    this.close();
    this.#discardFrame();
  }

  #discardFrame(): void {
    this.#frame?.remove();
    this.#frame = null;
  }

  #obey(message: FromFrame): void {
    if (!this.#visit) return;
    if (message.type === "shown") {
      this.#visit.shown = true;
      this.#frame?.focus();
      return;
    }
    this.close();
    if (message.type === "handBack") replay(message.press, document.activeElement ?? document);
    if (message.type === "insert") insertIntoPrompt(message.text);
  }
}
