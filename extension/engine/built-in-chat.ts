// Puts the browser's own model behind the Chat Completions API, which the engine speaks already.

import { builtInModel } from "../shared/built-in-model.ts";

interface Chat {
  messages: { role: string; content: string }[];
  response_format?: { json_schema: { schema: object } };
}

const ABSENT = "it is not on this device, and Retrace does not download it.";

function event(data: object): Uint8Array {
  return new TextEncoder().encode(`data: ${JSON.stringify(data)}\n\n`);
}

function failure(error: unknown): object {
  const { name, message } = error as Error;
  const code = name === "QuotaExceededError" ? "context_length_exceeded" : "server_error";
  return { error: { code, message } };
}

/** `signal` is aborted once the reply is no longer wanted, also when it is complete. */
export function askBuiltIn(body: string, signal: AbortSignal): Promise<Response> {
  const { messages, response_format: format }: Chat = JSON.parse(body);
  const reply = new ReadableStream<Uint8Array>({
    async start(to) {
      try {
        const model = await builtInModel();
        if (!model) throw new Error(ABSENT);
        const session = await model.create({ initialPrompts: messages.slice(0, -1), signal });
        const options = { signal, responseConstraint: format?.json_schema.schema };
        const pieces = session.promptStreaming(messages.at(-1)?.content ?? "", options);
        const write = (content: string): void =>
          to.enqueue(event({ choices: [{ delta: { content } }] }));
        await pieces.pipeTo(new WritableStream({ write })).finally(() => session.destroy());
        to.enqueue(event({ choices: [{ finish_reason: "stop" }] }));
      } catch (error) {
        to.enqueue(event(failure(error)));
      }
      to.close();
    },
  });
  return Promise.resolve(new Response(reply));
}
