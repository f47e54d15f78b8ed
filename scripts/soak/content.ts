// The text of each version of each item, made again from its number whenever it is needed.

import type { Turn } from "../../extension/generated/protocol.ts";
import { Random } from "../support/random.ts";
import type { Entry } from "./ledger.ts";

/** Each version bears one, and the next version another, so a few searches list the whole index. */
export const MARKERS: string[] = "bravo foxtrot juliett kilo quebec sierra tango zulu".split(" ");

const WORDS = `anchor apple attic badger bakery balloon barley beacon bicycle blanket bridge butter
  cactus camera candle canyon carpet castle cello cheese chimney circus clock cloud comet copper
  coral cotton crane dentist desert diamond dolphin dragon drum eagle engine falcon farmer ferry
  forest fossil fountain garden garlic glacier granite guitar hammer harbour helmet honey island
  ivory jacket jungle kettle kitchen ladder lantern lawyer lemon library lizard magnet marble meadow
  mirror mountain museum mushroom needle nurse ocean olive orchard otter oven painter pencil pepper
  piano pillow pirate planet pottery prison pumpkin rabbit railway river rocket saddle salmon school
  shovel silver soldier spider stadium sugar tailor telescope temple theatre thunder tiger tomato
  tractor trumpet tunnel turtle umbrella valley village violin volcano wallet walnut whale window
  winter wizard wool`.split(/\s+/);

export function markerOf({ number }: Entry, version: number): string {
  return MARKERS[(number + version) % MARKERS.length] as string;
}

/** What a version says. It keeps to a few words, so that no other item means the same. */
export function sentencesOf({ number }: Entry, version: number): string {
  const random = new Random(number * 1009 + version);
  const topic = random.several(6, 6, () => random.pick(WORDS));
  const word = (): string => random.pick(topic);
  return random
    .several(4, 5, () => `The ${word()} and the ${word()} are with a ${word()} in the ${word()}.`)
    .join(" ");
}

/** A page is rewritten for each version, and a chat grows by two turns. */
export function contentOf(
  entry: Entry,
  version: number,
): { title: string; text?: string; turns?: Turn[] } {
  const marker = markerOf(entry, version);
  const name = `Number ${entry.number}`;
  if (!entry.isChat) return { title: name, text: `${sentencesOf(entry, version)} ${marker}` };
  const exchange = (_: unknown, index: number): Turn[] => [
    { role: "user", id: `q${index}`, text: `What about part ${index + 1}?` },
    { role: "assistant", id: `a${index}`, text: sentencesOf(entry, index + 1) },
  ];
  return { title: `${name} ${marker}`, turns: Array.from({ length: version }, exchange).flat() };
}
