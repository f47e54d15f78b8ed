// What the archive must hold, going by the answers that came back.

/** The version of an item that is not in the archive. */
export const ABSENT = 0;

export interface Entry {
  number: number;
  url: string;
  isChat: boolean;
  /** The last version that was acknowledged, or that an audit saw. */
  version: number;
  /** A version sent but not answered. The archive may hold either until the next audit. */
  inDoubt?: number;
}

export interface Findings {
  /** An acknowledged save or deletion did not last. */
  lost: string[];
  /** The word index, the vectors or the count differ from the stored items. */
  disagreements: string[];
  /** Failures that a kill does not explain. */
  errors: string[];
}

export class Ledger {
  readonly entries: Entry[] = [];
  acknowledged = 0;
  unanswered = 0;
  private readonly touched = new Set<Entry>();

  create(origin: string, isChat: boolean): Entry {
    const number = this.entries.length;
    const id = `00000000-0000-4000-8000-${String(number).padStart(12, "0")}`;
    const entry = { number, url: `${origin}/c/${id}`, isChat, version: ABSENT };
    this.entries.push(entry);
    return entry;
  }

  /** `send` says whether the write was acknowledged. */
  async write(entry: Entry, version: number, send: () => Promise<boolean>): Promise<void> {
    this.touched.add(entry);
    entry.inDoubt = version;
    if (await send()) {
      Object.assign(entry, { version, inDoubt: undefined });
      this.acknowledged++;
    } else {
      this.unanswered++;
    }
  }

  /** The entries written since the last call. */
  takeTouched(): Entry[] {
    const touched = [...this.touched];
    this.touched.clear();
    return touched;
  }
}
