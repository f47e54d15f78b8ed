// The workers that run one model: started for a job, and ended when idle or after a failure.

import { RequestError } from "../../shared/messages.ts";
import type { Outcome, Role, Task } from "./messages.ts";

/** The first worker stays long enough to serve a run of searches; the others only bridge batches. */
const FIRST_IDLE_MS: Record<Role, number> = { embedder: 120_000, reranker: 30_000 };
const EXTRA_IDLE_MS = 3_000;

export interface Job {
  task: Task;
  resolve(values: Float32Array): void;
  reject(error: RequestError): void;
}

interface Member {
  worker: Worker;
  job?: Job;
  release?: ReturnType<typeof setTimeout>;
}

export class Crew {
  private members: Member[] = [];

  constructor(
    private readonly role: Role,
    private readonly onFree: () => void,
  ) {}

  /** Hands out jobs from the front of `queue`, one to a worker, using the first `size` workers. */
  take(queue: Job[], size: number): void {
    for (let index = 0; index < size; index++) {
      const job = this.members[index]?.job ? undefined : queue.shift();
      if (!job) continue;
      const member = this.members[index] ?? this.start();
      clearTimeout(member.release);
      member.job = job;
      member.worker.postMessage(job.task);
    }
  }

  get size(): number {
    return this.members.length;
  }

  /** Ends every worker, and returns the jobs that they had not finished. */
  dismiss(): Job[] {
    const jobs = this.members.flatMap(({ job }) => job ?? []);
    for (const member of this.members) this.end(member);
    return jobs;
  }

  private start(): Member {
    const worker = new Worker("encoder-worker.js", { type: "module", name: this.role });
    const member: Member = { worker };
    worker.onmessage = ({ data }: MessageEvent<Outcome>) => this.finish(member, data);
    worker.onerror = (event) => {
      // Otherwise it is reported again as an uncaught error of the engine's own worker.
      event.preventDefault();
      this.finish(member, { error: event.message || "its worker could not start" });
    };
    this.members.push(member);
    return member;
  }

  private finish(member: Member, outcome: Outcome): void {
    const { job } = member;
    member.job = undefined;
    if ("error" in outcome) {
      this.end(member);
      job?.reject(new RequestError("model", `The local model failed: ${outcome.error}`));
    } else {
      const idleMs = member === this.members[0] ? FIRST_IDLE_MS[this.role] : EXTRA_IDLE_MS;
      member.release = setTimeout(() => this.end(member), idleMs);
      job?.resolve(outcome.values);
    }
    this.onFree();
  }

  private end(member: Member): void {
    clearTimeout(member.release);
    member.worker.terminate();
    this.members = this.members.filter((other) => other !== member);
  }
}
