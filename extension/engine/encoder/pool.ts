// Schedules the local models. Passages go out one at a time, so a query waits for at most one.

import { RequestError } from "../../shared/messages.ts";
import { Crew, type Job } from "./crew.ts";
import type { Task } from "./messages.ts";

/** Each worker holds its own copy of the model. */
const MAX_WORKERS = 4;
/** Each this many passages, asked for without a break, earn one more worker. */
const PASSAGES_PER_WORKER = 64;
const BREAK_MS = 2_000;
/** On battery, the pause after each passage: about twice the time that one takes. */
const BATTERY_REST_MS = 50;

export class EncoderPool {
  private readonly embedders: Crew = new Crew("embedder", () => this.dispatch());
  private readonly rerankers: Crew = new Crew("reranker", () => this.dispatch());
  private readonly queries: Job[] = [];
  private readonly pairs: Job[] = [];
  private passages: Job[] = [];
  private backlog = 0;
  private lastPassageAt = 0;
  private onBattery = false;
  private rest?: ReturnType<typeof setTimeout>;

  constructor(private readonly cores: number = navigator.hardwareConcurrency) {}

  embedQuery(text: string): Promise<Float32Array> {
    return this.submit(this.queries, { text });
  }

  /** The unit vectors of `texts`, end to end. If one fails, the rest are dropped. */
  embedPassages(texts: string[]): Promise<Float32Array> {
    if (texts.length === 0) return Promise.resolve(new Float32Array());
    if (this.passages.length === 0 && Date.now() - this.lastPassageAt > BREAK_MS) this.backlog = 0;
    this.backlog += texts.length;
    this.lastPassageAt = Date.now();
    return new Promise((resolve, reject) => {
      let vectors: Float32Array | undefined;
      let remaining = texts.length;
      const fail = (error: RequestError): void => {
        this.passages = this.passages.filter((job) => job.reject !== fail);
        reject(error);
      };
      for (const [index, text] of texts.entries()) {
        const keep = (vector: Float32Array): void => {
          this.afterPassage();
          vectors ??= new Float32Array(texts.length * vector.length);
          vectors.set(vector, index * vector.length);
          if (--remaining === 0) resolve(vectors);
        };
        this.passages.push({ task: { text }, resolve: keep, reject: fail });
      }
      this.dispatch();
    });
  }

  /** The cross-encoder's logit. Its model is loaded at the first call. */
  async rerank(query: string, passage: string): Promise<number> {
    const [logit] = await this.submit(this.pairs, { query, passage });
    return logit as number;
  }

  setOnBattery(onBattery: boolean): void {
    this.onBattery = onBattery;
    this.dispatch();
  }

  /** Ends every worker and rejects what is unfinished. A later call starts afresh. */
  close(): void {
    const waiting = [this.queries, this.pairs, this.passages].flatMap((queue) => queue.splice(0));
    for (const job of [...this.embedders.dismiss(), ...this.rerankers.dismiss(), ...waiting]) {
      job.reject(new RequestError("cancelled", "The local model was stopped"));
    }
  }

  private submit(queue: Job[], task: Task): Promise<Float32Array> {
    return new Promise((resolve, reject) => {
      queue.push({ task, resolve, reject });
      this.dispatch();
    });
  }

  private afterPassage(): void {
    this.lastPassageAt = Date.now();
    if (!this.onBattery) return;
    clearTimeout(this.rest);
    this.rest = setTimeout(() => {
      this.rest = undefined;
      this.dispatch();
    }, BATTERY_REST_MS);
  }

  /** Half of the cores are left to the user, and are often only hyperthreads anyway. */
  private passageWorkers(): number {
    if (this.onBattery) return this.rest === undefined ? 1 : 0;
    const earned = Math.ceil(this.backlog / PASSAGES_PER_WORKER);
    return Math.max(1, Math.min(earned, Math.floor(this.cores / 2), MAX_WORKERS));
  }

  private dispatch(): void {
    this.rerankers.take(this.pairs, 1);
    this.embedders.take(this.queries, Math.max(1, this.embedders.size));
    this.embedders.take(this.passages, this.passageWorkers());
  }
}
