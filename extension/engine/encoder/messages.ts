// What passes between the runtime and an encoder worker: one task at a time, then its outcome.

export type { Task } from "../../generated/engine/engine.js";

/** A vector, or a score as a list of one, or else why not. */
export interface Outcome {
  values?: Float32Array;
  error?: string;
}

/** While it reads its model, a worker says so, which tells a slow one from a silent one. */
export type Report = Outcome | "loading";
