// One tab that captures without a break: new items, new versions of its old ones, and deletions.

import type { Envelope } from "../../extension/shared/messages.ts";
import type { Random } from "../support/random.ts";
import type { Retrace } from "../support/retrace.ts";
import { contentOf } from "./content.ts";
import { ABSENT, type Entry, type Ledger } from "./ledger.ts";

export const CHAT_ORIGIN = "https://chatgpt.com";
const MAX_ITEMS = 30;
const MAX_VERSION = 6;

export class Tab {
  private id = 0;
  private entries: Entry[] = [];

  constructor(
    private readonly retrace: Retrace,
    private readonly origin: string,
    private readonly ledger: Ledger,
    private readonly random: Random,
    private readonly onError: (problem: string) => void,
  ) {}

  /** The address is an error page, which the content script does not capture on its own. */
  async open(name: number): Promise<void> {
    const url = `${this.origin}/missing/${name}`;
    this.retrace.sites.serve(url, (_, response) => response.writeHead(404).end("Not here"));
    await this.retrace.open(url);
    const [tab] = await this.retrace.control.evaluate((at) => chrome.tabs.query({ url: at }), url);
    if (tab?.id === undefined) throw new Error(`No tab shows ${url}`);
    this.id = tab.id;
  }

  async writeUntil(stop: AbortSignal): Promise<void> {
    while (!stop.aborted) await this.writeOne();
  }

  private writeOne(): Promise<void> {
    this.entries = this.entries.filter(({ version, inDoubt }) => version || inDoubt);
    // An unanswered write may still land, so its item is left alone until an audit has seen it.
    const certain = this.entries.filter(({ inDoubt }) => inDoubt === undefined);
    const old = certain.length > 0 && this.random.fraction() < 0.6 && this.random.pick(certain);
    if (!old) {
      const entry = this.ledger.create(this.origin, this.origin === CHAT_ORIGIN);
      this.entries.push(entry);
      return this.capture(entry);
    }
    const isDone = old.version === MAX_VERSION || this.entries.length > MAX_ITEMS;
    return isDone || this.random.fraction() < 0.1 ? this.forget(old) : this.capture(old);
  }

  /** Sent from where the content script runs, so it takes the same route and its answer is seen. */
  private capture(entry: Entry): Promise<void> {
    const version = entry.version + 1;
    const message = {
      ...(entry.isChat
        ? { type: "captureChat", reachesEnd: true, live: true }
        : { type: "capturePage" }),
      ...contentOf(entry, version),
      url: entry.url,
      openedAt: Date.now(),
    };
    const answer = (): Promise<unknown> =>
      this.retrace.control.evaluate(`chrome.scripting.executeScript({
        target: { tabId: ${this.id} },
        args: [${JSON.stringify(message)}],
        func: (fields) => chrome.runtime.sendMessage(fields),
      }).then(([frame]) => frame.result)`);
    return this.ledger.write(entry, version, () => this.isAcknowledged(answer()));
  }

  private forget(entry: Entry): Promise<void> {
    const answer = () => this.retrace.send({ type: "forget", url: entry.url });
    return this.ledger.write(entry, ABSENT, () => this.isAcknowledged(answer()));
  }

  private async isAcknowledged(answer: Promise<unknown>): Promise<boolean> {
    const envelope = (await answer.catch(() => undefined)) as Envelope | undefined;
    if (envelope?.ok === false && envelope.error.code !== "engine_stopped") {
      this.onError(`A write failed with ${envelope.error.code}: ${envelope.error.message}`);
    }
    return envelope?.ok === true;
  }
}
