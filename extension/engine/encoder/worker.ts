// One model in a thread of its own. Ending the thread is the only way to give its memory back.

import { type Encoder, loadEncoder } from "./load.ts";
import type { Outcome, Report, Task } from "./messages.ts";
import { openTokenTable, type ReadRows } from "./token-table.ts";

const REPORT_EVERY_MS = 100;

let encoder: Encoder | undefined;
let readRows: ReadRows | undefined;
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

async function modelFile(name: string): Promise<AsyncIterable<Uint8Array>> {
  reportLoading();
  const path = `models/${name}`;
  const response = await fetch(path).catch(() => undefined);
  if (!response?.ok || !response.body) throw new Error(`${path} is missing from the extension`);
  return reported(response.body);
}

async function embed(encoder: Encoder, text: string): Promise<Float32Array> {
  const numbers = self.name === "multilingual" ? encoder.tableRows(text) : new Uint32Array();
  if (numbers.length === 0) return encoder.embed(text);
  const name = `${self.name}.tokens`;
  readRows ??= await openTokenTable(name, encoder, () => modelFile(name));
  return encoder.embed(text, await readRows(numbers));
}

async function perform(task: Task): Promise<Outcome> {
  try {
    encoder ??= await loadEncoder(await modelFile(`${self.name}.bin`));
    if ("text" in task) return { values: await embed(encoder, task.text) };
    return { values: Float32Array.of(encoder.rerank(task.query, task.passage)) };
  } catch (error) {
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

self.onmessage = async ({ data }: MessageEvent<Task>): Promise<void> => {
  self.postMessage(await perform(data));
};
