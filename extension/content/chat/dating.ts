// Says when each turn of a chat appeared: for a reply, from its first word to its last.

import type { Arrival, Turn } from "../../generated/protocol.ts";
import { type Clock, spanOf } from "../clock.ts";
import type { ChatWindow, ShownTurn } from "./window.ts";

/** A turn this long is not written twice, so it is known again even under another id. */
const TELLING_CHARS = 40;

function keyOf({ role, text }: Turn, id: string | undefined): string {
  return `${role} ${text.length < TELLING_CHARS ? (id ?? "") : ""} ${text}`;
}

export class Dating {
  private readonly known = new Map<string, Arrival>();
  /** When the reply that is being written began, and the turn that it follows. */
  private writing: { after: string | undefined; began: Arrival } | undefined;

  constructor(private readonly clock: Clock) {}

  /** Dates a window's turns. Call it at each reading, sent or not. */
  note({ turns, held }: ChatWindow): void {
    turns.forEach(({ turn, pieces }, at) => {
      const follows = turn.role === "assistant" && this.writing?.after === turns[at - 1]?.turn.text;
      // A prompt may get its id only once the server has it.
      const known = this.known.get(keyOf(turn, turn.id)) ?? this.known.get(keyOf(turn, undefined));
      this.known.set(keyOf(turn, turn.id), known ?? this.measure(pieces(), follows));
      if (follows) this.writing = undefined;
    });
    const after = turns.at(-1)?.turn.text;
    const isNew = !this.writing || this.writing.after !== after;
    if (held && isNew) {
      const written = held.pieces();
      this.writing =
        written.length > 0 ? { after, began: this.measure(written, false) } : undefined;
    }
  }

  /** For a turn of a window that was noted, or for its reply so far. */
  arrivalOf({ turn, pieces }: ShownTurn): Arrival {
    return this.known.get(keyOf(turn, turn.id)) ?? this.measure(pieces(), true);
  }

  private measure(pieces: Text[], wasStreamed: boolean): Arrival {
    // A lesser piece can be older than the message, in an element that the site reuses.
    const [longest, ...others] = this.clock.timesOf(pieces);
    const arrival: Arrival = [longest[0], spanOf([longest, ...others])[1]];
    return wasStreamed && this.writing ? spanOf([this.writing.began, arrival]) : arrival;
  }
}
