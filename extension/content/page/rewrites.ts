// Compares successive readings, to tell text that a page wrote over from text that went out of
// view. The engine drops the first kind and keeps the second, so in doubt nothing is rewritten.
//
// The elements say little: a feed recycles them as a dashboard edits them. What tells is that a
// dashboard changes by itself, in place, into the same lines with other numbers, where a live blog
// says something new. This is judged in the page because a reading that only ticked is never sent.

import type { Work } from "./slices.ts";

/** What the user did before the page changed. */
export type Cause = "nothing" | "scroll" | "click";

export interface Change {
  rewritten: string[];
  /** Left the page, but was not written over. */
  away: string[];
  /** More came than was written over. */
  grew: boolean;
}

/** The paragraphs that left, and those that came, after one that stayed. */
interface Place {
  gone: string[];
  come: string[];
}

/** With the Latin letters joined to it, as in a unit or a hash. */
const NUMBER = /[-+−]?(?:(?<![a-z])[a-z]+)?\p{N}[a-z\p{N}.,:]*/giu;
/** A row's first cell, or the words up to its first number. */
const LABEL = /^(?:[^|\n]{1,80} \||\P{N}{0,60}\p{N}[a-z\p{N}]*)/iu;
const PLACEHOLDER = /^(?:(?:loading|please wait)\b.{0,24}|.{1,24}(?:…|\.\.\.))$/i;
/** Longer text is prose, whatever numbers it holds. */
const MAX_ROW_CHARS = 4000;
/** So many rows do not keep their labels and places by chance. */
const MIN_TABLE_ROWS = 5;
/** A word or two of another shape count as ticking once their place has turned over this often. */
const TURNOVERS = 2;
/** With so many words of its own, a line says something, and is not just a value or a state. */
const MIN_PROSE_WORDS = 3;
/** In a script without spaces, two letters count as a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]{1,2}|[\p{L}\p{M}]+/gu;
const MAX_REMEMBERED = 20_000;
const ROWS_PER_STEP = 128;

function shapeOf(text: string): string {
  return text.length > MAX_ROW_CHARS ? text : text.replace(NUMBER, "0");
}

function labelOf(text: string): string {
  return LABEL.exec(text)?.[0] ?? "";
}

/** Whether it has enough words that `successor` lacks. */
function isProse(text: string, successor = ""): boolean {
  const wordsOf = (line: string): Set<string> => new Set(shapeOf(line).match(WORD));
  const later = wordsOf(successor);
  return [...wordsOf(text)].filter((word) => !later.has(word)).length >= MIN_PROSE_WORDS;
}

function sizeOf(texts: string[]): number {
  return texts.reduce((sum, text) => sum + text.length, 0);
}

function comparable(one: number, other: number): boolean {
  return one <= 2 * other && other <= 2 * one;
}

function countsOf(texts: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return counts;
}

/** The text that each key belongs to, if to only one. */
function* byKey(
  texts: string[],
  keyOf: (text: string) => string,
): Work<Map<string, string | undefined>> {
  const owners = new Map<string, string | undefined>();
  for (const [count, text] of texts.entries()) {
    if (count % ROWS_PER_STEP === 0) yield;
    const key = keyOf(text);
    owners.set(key, key === "" || owners.has(key) ? undefined : text);
  }
  return owners;
}

function without(texts: string[], others: string[]): string[] {
  const spare = countsOf(others);
  return texts.filter((text) => {
    const count = spare.get(text) ?? 0;
    spare.set(text, count - 1);
    return count <= 0;
  });
}

function placesOf(before: string[], after: string[]): Place[] {
  const [old, now] = [countsOf(before), countsOf(after)];
  // A bare figure can turn up in another tile by chance.
  const stayed = (text: string): boolean =>
    old.get(text) === 1 && now.get(text) === 1 && /(\p{L}\P{L}*){3}/u.test(text);
  const places = new Map<string, Place>();
  const sort = (texts: string[], side: keyof Place): void => {
    let mark = "";
    for (const text of texts) {
      if (stayed(text)) mark = text;
      else {
        const place = places.get(mark) ?? { gone: [], come: [] };
        places.set(mark, place);
        place[side].push(text);
      }
    }
  };
  sort(before, "gone");
  sort(after, "come");
  // "Reply" under each post of a feed has neither gone nor come.
  return [...places.values()]
    .map(({ gone, come }) => ({ gone: without(gone, come), come: without(come, gone) }))
    .filter(({ gone, come }) => gone.length + come.length > 0);
}

/** A teaser has the label of the paragraph that it breaks off. */
function isNewValue(old: string, text: string | undefined): boolean {
  const breaksOff = (part: string): boolean => old.startsWith(part.replace(/[….\s]+$/, ""));
  return !!text && text !== old && comparable(old.length, text.length) && !breaksOff(text);
}

export class Rewrites {
  /** Labels of rows, and shapes of other text, that have been seen to change by themselves. */
  private readonly tickingLabels = new Set<string>();
  private readonly tickingShapes = new Set<string>();
  /** The shapes of those rows, and how such rows read when they were scrolled away, by label. */
  private readonly rowShapes = new Set<string>();
  private readonly rowsAway = new Map<string, string>();
  /** Replaced by their like during a scroll, before anything was known to tick. */
  private doubtful: string[] = [];
  /** The prose that left the page and was kept, by its shape. */
  private readonly keptProse = new Map<string, string>();
  private turnovers = new Map<string, number>();

  *between(before: string[], after: string[], cause: Cause): Work<Change> {
    const places = placesOf(before, after);
    const come = places.flatMap((place) => place.come);
    const change: Change = { rewritten: [], away: [], grew: false };
    if (places.every(({ gone }) => gone.length === 0)) return { ...change, grew: come.length > 0 };
    const oldRows = yield* byKey(before, labelOf);
    const rows = yield* byKey(after, labelOf);
    const successorOf = (text: string): string | undefined => {
      const successor = oldRows.get(labelOf(text)) && rows.get(labelOf(text));
      return isNewValue(text, successor) ? successor : undefined;
    };
    const inTable = before.filter(
      (text, at) => after[at] && after[at] !== text && successorOf(text) === after[at],
    );
    const isTable = inTable.length >= Math.max(MIN_TABLE_ROWS, before.length / 2);
    if (isTable && cause !== "click") for (const text of inTable) this.noteRow(text);
    const loneShapes = yield* byKey(come, shapeOf);
    const turnovers = new Map(after.map((text) => [text, this.turnovers.get(text) ?? 0]));

    let count = 0;
    for (const place of places) {
      const [here, shapesHere] = [new Set(place.come), new Set(place.come.map(shapeOf))];
      const turnsOver = cause === "nothing" && comparable(sizeOf(place.gone), sizeOf(place.come));
      let age = 0;
      for (const [at, text] of place.gone.entries()) {
        if (++count % ROWS_PER_STEP === 0) yield;
        const [shape, successor] = [shapeOf(text), successorOf(text)];
        if (cause === "nothing" && successor && here.has(successor)) this.noteRow(text);
        else if (cause === "nothing" && shapesHere.has(shape)) this.tickingShapes.add(shape);
        const turned = this.turnovers.get(text) ?? 0;
        age = Math.max(age, turned);
        const isRow = !!successor && this.tickingLabels.has(labelOf(text));
        const isRewritten =
          (this.tickingShapes.has(shape) && (shapesHere.has(shape) || !!loneShapes.get(shape))) ||
          (cause === "nothing" && !!place.come[at]?.startsWith(text)) ||
          PLACEHOLDER.test(text) ||
          (isRow && !this.keepsAsProse(text, successor)) ||
          (!isRow && turnsOver && turned >= TURNOVERS && !this.keepsAsProse(text));
        change[isRewritten ? "rewritten" : "away"].push(text);
        if (isRewritten) continue;
        if (this.rowShapes.has(shape) && oldRows.get(labelOf(text)))
          this.rowsAway.set(labelOf(text), text);
        if (cause === "scroll" && shapesHere.has(shape)) this.doubtful.push(text);
      }
      if (turnsOver) for (const text of place.come) turnovers.set(text, age + 1);
    }
    this.turnovers = turnovers;
    change.grew = come.length > change.rewritten.length;
    change.rewritten = change.rewritten.concat(this.inHindsight(come, cause));
    const { tickingLabels, tickingShapes, rowShapes, rowsAway, keptProse } = this;
    for (const memory of [tickingLabels, tickingShapes, rowShapes, rowsAway, keptProse]) {
      if (memory.size > MAX_REMEMBERED) memory.clear();
    }
    return change;
  }

  /** Each wording is kept once, so rows that go through the same few states do not pile up. */
  private keepsAsProse(text: string, successor?: string): boolean {
    if (!isProse(text, successor)) return false;
    const wording = shapeOf(successor ? text.slice(labelOf(text).length) : text);
    if (!this.keptProse.has(wording)) this.keptProse.set(wording, text);
    return this.keptProse.get(wording) === text;
  }

  private noteRow(text: string): void {
    this.tickingLabels.add(labelOf(text));
    this.rowShapes.add(shapeOf(text));
  }

  /** What left earlier, and now proves to have been an old value. */
  private inHindsight(come: string[], cause: Cause): string[] {
    const outdated = come.flatMap((text) => {
      const old = this.rowsAway.get(labelOf(text));
      this.rowsAway.delete(labelOf(text));
      return old && old !== text && shapeOf(old) === shapeOf(text) ? [old] : [];
    });
    if (cause !== "nothing") return outdated;
    const ticked = this.doubtful.filter((text) => this.tickingShapes.has(shapeOf(text)));
    this.doubtful = [];
    return outdated.concat(ticked);
  }
}
