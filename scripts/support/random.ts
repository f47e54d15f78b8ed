/** Repeatable choices for generated corpora and queries: a counter through an integer hash. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed, 0x2545_f491);
  }

  /** From 0 up to 1. */
  fraction(): number {
    this.state = (this.state + 0x9e37_79b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85eb_ca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2_ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  below(bound: number): number {
    return Math.floor(this.fraction() * bound);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }

  /** Between `fewest` and `most` results of `make`, both included. */
  several<T>(fewest: number, most: number, make: () => T): T[] {
    return Array.from({ length: fewest + this.below(most - fewest + 1) }, make);
  }

  /** The word with one letter replaced. */
  mistype(word: string): string {
    const at = this.below(word.length);
    return word.slice(0, at) + String.fromCharCode(97 + this.below(26)) + word.slice(at + 1);
  }
}
