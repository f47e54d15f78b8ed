// Opens and closes the overlay, and acts on what its frame asks of the page.
//
// The page and the frame run in two processes, and the browser gives each key to whichever last
// took the focus. So only the frame ever moves it, when the page says so: then all the page's keys
// come before all the frame's. Focusing the frame from here would take the focus back for a moment.

import type { Shortcut } from "../../generated/protocol.ts";
import { type FromFrame, replay } from "../../shared/overlay/port.ts";
import { rememberFocus } from "./focus.ts";
import { OverlayFrame } from "./frame.ts";
import { insertIntoPrompt } from "./prompt.ts";

const WATCH_MS = 500;
/** An input method can end one syllable and begin the next with a single key. */
const NEXT_SYLLABLE_MS = 20;

interface Visit {
  restoreFocus: () => void;
  watch: number;
  /** The frame has drawn its box. */
  shown: boolean;
  /** "offered" from when the frame is told to take the focus until it has. */
  keyboard: "page" | "offered" | "away";
}

export class Overlay {
  /** Opens it; `null` while the key is off or not yet known. */
  key: Shortcut | null = null;
  #frame: OverlayFrame | null = null;
  /** Present while it is open. */
  #visit: Visit | null = null;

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
    const watch = window.setInterval(() => {
      this.watch();
      this.#offerKeyboard();
    }, WATCH_MS);
    this.#visit = { restoreFocus: rememberFocus(), watch, shown: false, keyboard: "page" };
    frame.show();
    frame.send({ type: "open" });
  }

  /** Takes one of the `TYPING_EVENTS` that came to the page while it is open. */
  hear(event: Event): void {
    this.#frame?.waitingRoom.hear(event);
    if (event.type === "compositionend") setTimeout(() => this.#offerKeyboard(), NEXT_SYLLABLE_MS);
  }

  pageBlurred(): void {
    if (!this.#visit) return;
    this.#visit.keyboard = "away";
    this.#frame?.waitingRoom.empty();
  }

  pageFocused(): void {
    if (this.#visit?.keyboard !== "away") return;
    this.#visit.keyboard = "page";
    this.#frame?.send({ type: "pageFocused" });
    this.#frame?.waitingRoom.box.focus();
    this.#offerKeyboard();
  }

  close(): void {
    const visit = this.#visit;
    if (!visit) return;
    this.#visit = null;
    clearInterval(visit.watch);
    this.#frame?.waitingRoom.empty();
    this.#frame?.send({ type: "closed" });
    this.#frame?.hide();
    // A frame that never answered may have failed to load, and one that is about to take the focus
    // would keep it while hidden. The next try gets a new one.
    if (!visit.shown || visit.keyboard === "offered") this.#discardFrame();
    visit.restoreFocus();
  }

  remove(): void {
    this.close();
    this.#discardFrame();
  }

  #offerKeyboard(): void {
    const [visit, frame] = [this.#visit, this.#frame];
    if (!visit?.shown || visit.keyboard === "away" || frame?.waitingRoom.isComposing) return;
    visit.keyboard = "offered";
    frame?.send({ type: "takeFocus" });
  }

  #discardFrame(): void {
    this.#frame?.remove();
    this.#frame = null;
  }

  #obey(message: FromFrame): void {
    if (!this.#visit) return;
    if (message.type === "shown") {
      this.#visit.shown = true;
      this.#offerKeyboard();
      return;
    }
    this.close();
    if (message.type === "handBack") replay(message.press, document.activeElement ?? document);
    if (message.type === "insert") insertIntoPrompt(message.text);
  }
}
