// Seeded items with the word statistics of natural text. It runs in Node.js and in a browser.
//
// Ranks follow Zipf's law with a steeper tail, so the vocabulary keeps growing as real text's does:
// to about a million words in a gigabyte. An item also repeats its own rarer words.

import type { NewItem } from "../../../extension/generated/protocol.ts";
import { Random } from "../../../scripts/support/random.ts";

const CORE_WORDS = 8_000;
const TAIL_EXPONENT = 1.77;
const TAIL_SHARE = 0.12;
const FUNCTION_WORDS = 150;
const REPEAT_SHARE = 0.35;
const MEAN_CHARS = 10_000;
const SITES = 3_000;
const FIRST_TIME = Date.UTC(2023, 0, 1);
const MS_PER_ITEM = 600_000;
/** A history reaches many more sites than a person reads at length. */
const VISITED_SITES = 50_000;
/** With this, 900,000 visits span the ten years that end where 100,000 items do. */
const MS_PER_VISIT = 350_000;
const FIRST_VISIT_TIME = Date.UTC(2014, 11, 1);
const REVISITED_SHARE = 0.2;
const DAY = 86_400_000;

export class Writer {
  /** `lexicon` is real words, commonest first. Rarer ones are spliced from them. */
  constructor(
    private readonly lexicon: string[],
    /** One item in this many is a conversation. */
    private readonly chatEvery: number,
  ) {}

  item(number: number): NewItem {
    const random = new Random(number);
    const own: string[] = [];
    const words = (fewest: number, most: number): string[] =>
      random.several(fewest, most, () => this.word(random, own));
    const sentence = (): string =>
      words(6, 26)
        .join(" ")
        .replace(/./, (c) => c.toUpperCase());
    const prose = (chars: number): string => {
      let text = "";
      while (text.length < chars) text += sentence() + (random.below(4) ? ". " : ".\n\n");
      return text.trimEnd();
    };
    const head = { title: words(3, 9).join(" "), time: FIRST_TIME + number * MS_PER_ITEM };
    const chars = MEAN_CHARS * (0.2 + 1.6 * random.fraction());
    if (number % this.chatEvery > 0) {
      const site = this.wordAt(FUNCTION_WORDS + Math.floor(SITES ** random.fraction()));
      return {
        ...head,
        url: `https://${site}.example/${words(1, 3).join("-")}/${number}`,
        text: prose(chars),
      };
    }
    const exchanges = Math.ceil(chars / 2_500);
    const turns = Array.from({ length: exchanges }, () => [
      { role: "user" as const, text: prose(100) },
      { role: "assistant" as const, text: prose(chars / exchanges - 200) },
    ]);
    const id = `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;
    return { ...head, url: `https://claude.ai/chat/${id}`, turns: turns.flat() };
  }

  /** A title and an address. Some were also seen on a few earlier days. */
  visit(number: number): NewItem {
    const random = new Random(~number);
    const words = (fewest: number, most: number): string[] =>
      random.several(fewest, most, () => this.word(random, []));
    const site = this.wordAt(FUNCTION_WORDS + Math.floor(VISITED_SITES ** random.fraction()));
    const time = FIRST_VISIT_TIME + number * MS_PER_VISIT;
    const earlierDay = (): number => time - (1 + random.below(300)) * DAY;
    return {
      url: `https://${site}.example/${words(1, 3).join("-")}?page=${number}`,
      title: words(3, 9).join(" "),
      time,
      alsoSeen: random.fraction() < REVISITED_SHARE ? random.several(1, 5, earlierDay) : [],
    };
  }

  /** Two to four words from a sentence of the item, and sometimes a wrong letter. */
  query(number: number, random: Random): string {
    const { text, turns } = this.item(number);
    const sentence = random.pick((text ?? turns?.[1]?.text ?? "").split(/\.\s+/));
    const telling = sentence.toLowerCase().match(/[a-z]{4,}/g) ?? [sentence];
    const words = random.several(2, 4, () => random.pick(telling));
    return words.map((word) => (random.below(8) ? word : random.mistype(word))).join(" ");
  }

  private word(random: Random, own: string[]): string {
    const rank =
      random.fraction() < TAIL_SHARE
        ? CORE_WORDS * (1 - random.fraction()) ** (-1 / (TAIL_EXPONENT - 1))
        : CORE_WORDS ** random.fraction() - 1;
    if (rank < FUNCTION_WORDS) return this.wordAt(Math.floor(rank));
    const repeats = own.length > 0 && random.fraction() < REPEAT_SHARE;
    const word = repeats ? random.pick(own) : this.wordAt(Math.floor(rank));
    own.push(word);
    return word;
  }

  private wordAt(rank: number): string {
    if (rank < this.lexicon.length) return this.lexicon[rank] as string;
    const random = new Random(-rank);
    const [first, second] = [random.pick(this.lexicon), random.pick(this.lexicon)];
    return first.slice(0, 2 + random.below(4)) + second.slice(-2 - random.below(5));
  }
}
