// One model in a thread of its own. Ending the thread is the only way to give its memory back.

import { type Encoder, loadEncoder } from "./load.ts";
import type { Outcome, Task } from "./messages.ts";

let encoder: Encoder | undefined;

async function load(): Promise<Encoder> {
  const path = `models/${self.name}.bin`;
  const response = await fetch(path).catch(() => undefined);
  if (!response?.ok || !response.body) throw new Error(`${path} is missing from the extension`);
  return loadEncoder(response.body);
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
