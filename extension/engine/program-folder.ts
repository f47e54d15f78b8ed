// The command-line program's folder, as a place for the engine's sync.

/// <reference lib="esnext.typedarrays" />

import type { SyncFolder } from "../generated/engine/engine.js";
import type { CodedError, ProgramReply, ProgramRequest } from "../generated/protocol.ts";
import { PAGE_CHANNEL, PROGRAM_CHANNEL, type ProgramJob } from "../shared/program-job.ts";

const PATIENCE_MS = 60_000;
const NO_ANSWER: CodedError = { code: "sync", message: "The terminal program did not answer." };

async function ask(message: ProgramRequest): Promise<ProgramReply> {
  const hasPage = (await navigator.locks.query()).held?.some(({ name }) => name === PAGE_CHANNEL);
  const jobs = new BroadcastChannel(hasPage ? PAGE_CHANNEL : PROGRAM_CHANNEL);
  const replies = new BroadcastChannel(`${PROGRAM_CHANNEL}:${crypto.randomUUID()}`);
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    return await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(NO_ANSWER), PATIENCE_MS);
      replies.onmessage = ({ data }: MessageEvent<ProgramReply>) =>
        data.is === "failed" ? reject(data.error) : resolve(data);
      jobs.postMessage({ message, replyTo: replies.name } satisfies ProgramJob);
    });
  } finally {
    clearTimeout(timer);
    jobs.close();
    replies.close();
  }
}

export const programFolder: SyncFolder = {
  async list() {
    const reply = await ask({ ask: "list" });
    if (reply.is !== "files") throw NO_ANSWER;
    return reply.files;
  },

  async get(name) {
    const parts: Uint8Array<ArrayBuffer>[] = [];
    for (let offset = 0; ; ) {
      const reply = await ask({ ask: "get", name, offset });
      if (reply.is !== "part") return undefined;
      const part = Uint8Array.fromBase64(reply.base64);
      parts.push(part);
      offset += part.length;
      if (offset >= reply.size) return new Uint8Array(await new Blob(parts).arrayBuffer());
    }
  },

  put: async (name, bytes) => void (await ask({ ask: "put", name, base64: bytes.toBase64() })),
  remove: async (name) => void (await ask({ ask: "delete", name })),
};
