// A round of the soak: load, one kill, recovery and an audit.

import { setTimeout as sleep } from "node:timers/promises";
import { Random } from "../support/random.ts";
import type { Retrace } from "../support/retrace.ts";
import { until } from "../support/until.ts";
import { auditItems, auditMeaning, auditWords } from "./audit.ts";
import { type Entry, type Findings, Ledger } from "./ledger.ts";
import { CHAT_ORIGIN, Tab } from "./tab.ts";

const TABS = 20;
const ORIGINS = [CHAT_ORIGIN, "https://one.test", "https://two.test", "https://three.test"];
const VICTIMS = ["browser", "engine", "service worker"] as const;
type Victim = (typeof VICTIMS)[number];

const MAX_LOAD_MS = 1_500;
/** The engine saves, merges and purges its files only in a lull, so some kills wait for one. */
const LULL_SHARE = 0.25;
const LULL_MS = { least: 1_400, spread: 800 };
/** After these there is no audit, so that the next kill can hit the recovery. */
const UNAUDITED_SHARE = 0.2;
const MEANING_SEARCHES = 5;

export class Soak {
  /** A process for each tab would make a restart several times slower. */
  static readonly BROWSER_ARGS: string[] = ["--process-per-site"];

  readonly ledger: Ledger = new Ledger();
  readonly findings: Findings = { lost: [], disagreements: [], errors: [] };
  readonly kills: Record<string, number> = {};
  private readonly random: Random;
  private readonly tabs: Tab[];
  private victims: Victim[] = [];

  private constructor(
    private readonly retrace: Retrace,
    seed: number,
  ) {
    this.random = new Random(seed);
    const onError = (problem: string): void => void this.findings.errors.push(problem);
    this.tabs = Array.from({ length: TABS }, (_, index) => {
      const origin = ORIGINS[index % ORIGINS.length] as string;
      return new Tab(retrace, origin, this.ledger, new Random(this.random.below(2 ** 31)), onError);
    });
  }

  static async start(retrace: Retrace, seed: number): Promise<Soak> {
    const soak = new Soak(retrace, seed);
    await retrace.onboard({ pages: true, chats: true });
    // The browser saves a new permission only seconds later, or as it quits, and a kill would lose it.
    await retrace.quit();
    await retrace.start();
    await soak.openTabs();
    return soak;
  }

  /** Every three rounds kill each victim once, in a random order. */
  async round(): Promise<Victim> {
    const { random } = this;
    if (this.victims.length === 0) this.victims = [...VICTIMS];
    const [victim] = this.victims.splice(random.below(this.victims.length), 1) as [Victim];

    const [stop, before] = [new AbortController(), this.ledger.acknowledged];
    const load = Promise.all(this.tabs.map((tab) => tab.writeUntil(stop.signal)));
    // On a slow machine every kill would otherwise come before the first answer.
    const flows = (): boolean => this.ledger.acknowledged > before;
    await until(flows, "a write to be acknowledged", 120_000).catch((error) => {
      stop.abort();
      throw error;
    });
    await sleep(random.below(MAX_LOAD_MS));
    if (random.fraction() < LULL_SHARE) {
      stop.abort();
      await load;
      await sleep(LULL_MS.least + random.below(LULL_MS.spread));
    }
    // A dead browser refuses writes as fast as they come, which would only swell the ledger.
    if (victim === "browser") this.retrace.context.once("close", () => stop.abort());
    await this.kill(victim).finally(() => stop.abort());
    await load;
    if (victim === "browser") {
      await this.retrace.start();
      await this.openTabs();
    }
    this.kills[`kills of the ${victim}`] = (this.kills[`kills of the ${victim}`] ?? 0) + 1;

    if (random.fraction() >= UNAUDITED_SHARE) await this.auditLatest();
    return victim;
  }

  auditLatest(): Promise<void> {
    const touched = this.ledger.takeTouched();
    return this.audit(touched, touched.slice(-MEANING_SEARCHES));
  }

  auditEverything(): Promise<void> {
    return this.audit(this.ledger.entries, this.ledger.entries);
  }

  private async audit(toRead: Entry[], toFindByMeaning: Entry[]): Promise<void> {
    const { retrace, findings } = this;
    await retrace.settled();
    await auditItems(retrace, toRead, findings);
    await auditWords(retrace, this.ledger.entries, findings);
    await auditMeaning(retrace, toFindByMeaning, findings);
    const { problem } = await retrace.request("status");
    if (problem) {
      findings.errors.push(`The engine reports ${problem.code}: ${problem.message}`);
      await retrace.request("dismissProblem");
    }
  }

  private kill(victim: Victim): Promise<void> {
    if (victim === "browser") return this.retrace.crash();
    return victim === "engine" ? this.retrace.stopEngine() : this.retrace.stopServiceWorker();
  }

  private async openTabs(): Promise<void> {
    await Promise.all(this.tabs.map((tab, index) => tab.open(index)));
  }
}
