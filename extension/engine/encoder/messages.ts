// What passes between the pool and a worker: one task at a time, then its outcome.

/** A worker's name, and the name of the model file that it loads. */
export type Role = "embedder" | "reranker";

export type Task = { text: string } | { query: string; passage: string };

/** A vector, or a score as a list of one. */
export type Outcome = { values: Float32Array } | { error: string };
