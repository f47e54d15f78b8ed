// Says when each paragraph of a visit first appeared.

import type { Arrival } from "../../generated/protocol.ts";
import { spanOf } from "../clock.ts";
import type { Visit } from "../visits.ts";
import type { Block } from "./outline.ts";
import type { Work } from "./slices.ts";

/** What a page shows this soon, and by its first reading, came with it. */
const LOADING_MS = 5000;
const BLOCKS_PER_STEP = 64;

export class Dating {
  private readonly known = new Map<string, Arrival>();
  private loadedAt: number | undefined;
  /** The paragraph that each element last ended with, to notice it being added to. */
  private readonly endings = new WeakMap<Element, string>();

  constructor(private readonly visit: Visit) {}

  /** One arrival for each paragraph of the blocks of a reading that began at `startedAt`. */
  *date(blocks: Block[], startedAt: number): Work<Arrival[]> {
    const isFirst = this.loadedAt === undefined;
    this.loadedAt ??= Math.min(Date.now(), this.visit.openedAt + LOADING_MS);
    const arrivals: Arrival[] = [];
    for (const [count, block] of blocks.entries()) {
      if (count % BLOCKS_PER_STEP === 0) yield;
      const { element } = block.region;
      const ending = this.endings.get(element);
      let ofBlock: Arrival | undefined;
      for (const text of block.text.split("\n\n")) {
        // One person's posts of a day have the same byline, yet each came at its own time.
        const key = block.form?.shape?.type === "byline" ? JSON.stringify(block.form) : text;
        let arrival = this.known.get(key);
        if (!arrival) {
          ofBlock ??= block.arrival ?? this.arrivalOf(block, isFirst);
          const began = ending && text.startsWith(ending) ? this.known.get(ending) : undefined;
          arrival = began && !this.cameWithPage(began) ? spanOf([began, ofBlock]) : ofBlock;
          this.known.set(key, arrival);
        }
        arrivals.push(arrival);
        this.endings.set(element, text);
      }
    }
    this.visit.clock.noteReading(startedAt);
    return arrivals;
  }

  /** A ticking page would otherwise fill the memory. */
  forget(rewritten: string[], shown: string[]): void {
    const kept = new Set(rewritten.length > 0 ? shown : []);
    for (const text of rewritten) if (!kept.has(text)) this.known.delete(text);
  }

  private cameWithPage([from, to]: Arrival): boolean {
    return from >= this.visit.openedAt && to <= (this.loadedAt ?? 0);
  }

  /** From its first piece to its last, leaving out labels that were there all along. */
  private arrivalOf({ pieces, region }: Block, isFirst: boolean): Arrival {
    const { clock } = this.visit;
    const times = clock.timesOf(pieces);
    const late = times.filter((time) => !this.cameWithPage(time));
    const arrival = spanOf(late.length > 0 ? late : times);
    const wasHidden = !isFirst && arrival[1] < clock.readAt;
    return (wasHidden && clock.revealOf(pieces[0] ?? region.element)) || arrival;
  }
}
