// A new archive, and the bulk work that is done to it. Adding and purging use only messages that
// the first release knows too.

import type { NewItem } from "../../../extension/generated/protocol.ts";
import { type Envelope, unwrap } from "../../../extension/shared/messages.ts";
import { Retrace } from "../../../scripts/support/retrace.ts";
import { until } from "../../../scripts/support/until.ts";
import type { Writer } from "./writer.ts";

/** The pattern of one visit in five, spread evenly among the others. */
export const EVERY_FIFTH = "fifth.example";
export const THE_OTHERS = "others.example";

/** Work whose input is in the browser already. It gives how many items it dealt with. */
export type Work = () => Promise<number>;

export class BulkArchive {
  private visitsMade = 0;

  private constructor(
    readonly retrace: Retrace,
    private readonly writer: Writer,
  ) {}

  static async open(writer: Writer, extension?: string): Promise<BulkArchive> {
    const retrace = await Retrace.launch({ extension });
    await retrace.onboard();
    // The models run in workers of their own, and `bench encoder` measures them.
    await retrace.request("configure", { settings: { embeddingPaused: true } });
    return new BulkArchive(retrace, writer);
  }

  private newVisits(length: number): NewItem[] {
    return Array.from({ length }, () => {
      const number = this.visitsMade++;
      const visit = this.writer.visit(number);
      const domain = number % 5 === 0 ? EVERY_FIFTH : THE_OTHERS;
      // A word alone could make a site or path that the default rules keep out, such as `login`.
      return { ...visit, url: visit.url.replace(".example/", `-site.${domain}/on-`) };
    });
  }

  /** Throws unless `work` leaves the archive with `change` more items, all of them searchable. */
  private async checked(change: number, work: () => Promise<unknown>): Promise<Work> {
    const expected = (await this.retrace.request("status")).items + change;
    return async () => {
      await work();
      const isIndexed = async (): Promise<boolean> => {
        const { items, unindexed } = await this.retrace.request("status");
        if (items !== expected) throw new Error(`There are ${items} items, not ${expected}`);
        return unindexed === 0;
      };
      await until(isIndexed, "the word index", 300_000);
      return Math.abs(change);
    };
  }

  /** The messages cross into the browser now, so that this is not timed. */
  private async sending(messages: object[]): Promise<() => Promise<void>> {
    const handle = await this.retrace.control.evaluateHandle(
      (json): object[] => JSON.parse(json),
      JSON.stringify(messages),
    );
    return async () => {
      const last = await handle.evaluate(async (all) => {
        let reply: Envelope = { ok: true, value: null };
        for (const message of all) if (reply.ok) reply = await chrome.runtime.sendMessage(message);
        return reply.ok ? { ...reply, value: null } : reply;
      });
      await handle.dispose();
      unwrap(last);
    };
  }

  async adding(items: NewItem[], perMessage: number): Promise<Work> {
    const messages = [];
    for (let at = 0; at < items.length; at += perMessage) {
      messages.push({ type: "add", items: items.slice(at, at + perMessage) });
    }
    return this.checked(items.length, await this.sending(messages));
  }

  addingVisits(count: number, perMessage: number): Promise<Work> {
    return this.adding(this.newVisits(count), perMessage);
  }

  async purging(pattern: string): Promise<Work> {
    // The first release counts the matches, and purges them with no list.
    const { matches }: { matches: number | number[] } = await this.retrace.request("setRule", {
      pattern,
      level: "nothing",
    });
    const [count, ids] = Array.isArray(matches) ? [matches.length, matches] : [matches];
    return this.checked(-count, await this.sending([{ type: "purgeRule", pattern, ids }]));
  }

  importing(count: number): Promise<Work> {
    const rows = this.newVisits(count).map(({ url, title, time = 0 }) => ({
      url,
      title,
      time_usec: time * 1000,
    }));
    return this.choosing("History.json", count, { "Browser History": rows });
  }

  restoring(count: number): Promise<Work> {
    const items = this.newVisits(count).map(({ url, title, time }) => ({
      ...{ kind: "visit", url, title, firstSeen: time, seen: [time], visits: 1 },
      ...{ places: [{ project: 0, room: null }], tags: [], notices: [], imported: false },
    }));
    const header = { format: "retrace", version: 1, exportedAt: Date.now(), backup: true };
    const shelves = { projects: [{ id: 0, name: "" }], rooms: [], rules: [], settings: {} };
    return this.choosing("backup.json", count, { ...header, ...shelves, items });
  }

  /** Gives a file to the import screen. */
  private async choosing(name: string, count: number, content: object): Promise<Work> {
    const { retrace } = this;
    const page = await retrace.open("app.html#import");
    const input = page.locator("input[type=file]");
    const file = await input.evaluateHandle(
      (_, [json = "", fileName = ""]) => new File([json], fileName),
      [JSON.stringify(content), name],
    );
    const hasEnded = async (): Promise<boolean> => {
      const report = (await retrace.request("importReport")).find((it) => it.name === name);
      if (report?.problem) throw new Error(report.problem.message);
      return report?.stage === "done";
    };
    return this.checked(count, async () => {
      await input.evaluate((element: HTMLInputElement, chosen) => {
        const transfer = new DataTransfer();
        transfer.items.add(chosen);
        element.files = transfer.files;
        element.dispatchEvent(new Event("change", { bubbles: true }));
      }, file);
      await until(hasEnded, `the import of ${name}`, 300_000);
      await page.close();
    });
  }
}
