// Reads an export from the engine, a chunk at a time.

import type { ExportProgress, StartedExport } from "../generated/protocol.ts";
import type { EngineReply } from "./engine-channels.ts";

export interface Chunk {
  bytes: Uint8Array<ArrayBuffer>;
  progress: number;
}

/** Sends a request over the direct line, which alone carries bytes. */
type Send = (
  type: "continueExport" | "cancelExport",
  fields: { id: number },
) => Promise<EngineReply>;

/** An export's bytes in order. Leaving the loop early cancels it. */
export async function* pullExport({ id }: StartedExport, send: Send): AsyncGenerator<Chunk> {
  let done = false;
  try {
    while (!done) {
      const { value, bytes = new Uint8Array() } = await send("continueExport", { id });
      const reached = value as ExportProgress;
      done = reached.done;
      yield { bytes, progress: reached.progress };
    }
  } finally {
    // An engine that has stopped has dropped the export already.
    if (!done) await send("cancelExport", { id }).catch(() => {});
  }
}
