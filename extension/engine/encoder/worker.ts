// One model in a thread of its own. Ending the thread is the only way to give its memory back.

import { type Encoder, loadEncoder } from "./load.ts";
import type { Outcome, Report, Task } from "./messages.ts";

const REPORT_EVERY_MS = 100;

let encoder: Encoder | undefined;
let reportedAt = Number.NEGATIVE_INFINITY;

function reportLoading(): void {
  if (performance.now() - reportedAt < REPORT_EVERY_MS) return;
  reportedAt = performance.now();
  self.postMessage("loading" satisfies Report);
}

async function* reported(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    reportLoading();
    yield chunk;
  }
}

async function load(): Promise<Encoder> {
  reportLoading();
  const path = `models/${self.name}.bin`;
  const response = await fetch(path).catch(() => undefined);
  if (!response?.ok || !response.body) throw new Error(`${path} is missing from the extension`);
  return loadEncoder(reported(response.body));
}

async function perform(task: Task): Promise<Outcome> {
  try {
    encoder ??= await load();
    if ("text" in task) return { values: encoder.embed(task.text) };
    return { values: Float32Array.of(encoder.rerank(task.query, task.passage)) };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

self.onmessage = async ({ data }: MessageEvent<Task>): Promise<void> => {
  self.postMessage(await perform(data));
};
