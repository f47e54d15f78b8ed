// Stand-ins for the four kinds of provider, which keep every request they get.

import { json } from "node:stream/consumers";

export const KEY = "key-4f1e-lantern";

export const BASES = {
  gemini: "https://generativelanguage.googleapis.com/v1beta",
  openai: "https://api.openai.com/v1",
  anthropic: "https://api.anthropic.com/v1",
  compatible: "http://models.test:8080/v1",
};
export const ORIGINS = Object.values(BASES).map((base) => `${base.match(/^.*?\/\/[^/:]+/)}/*`);

const openai = {
  keyOf: (headers) => headers.authorization?.replace("Bearer ", ""),
  badKey: [401, { type: "invalid_request_error", code: "invalid_api_key", message: "Bad key" }],
  models: { data: [{ id: "gpt-6-luna" }, { id: "gpt-4o-mini", shutdown_date: "2027-01-14" }] },
  messagesOf: (body) => body.messages.map(({ content }) => content),
  piece: (content) => ({ choices: [{ index: 0, delta: { content }, finish_reason: null }] }),
  ending: (reason = "stop") => [
    { choices: [{ index: 0, delta: {}, finish_reason: reason }] },
    { choices: [], usage: { total_tokens: 9 } },
    "[DONE]",
  ],
};

const DIALECTS = {
  openai,
  compatible: { ...openai, keyOf: () => KEY },
  gemini: {
    keyOf: (headers) => headers["x-goog-api-key"],
    badKey: [400, { status: "INVALID_ARGUMENT", details: [{ reason: "API_KEY_INVALID" }] }],
    models: {
      models: [
        { name: "models/gemini-next", supportedGenerationMethods: ["generateContent"] },
        { name: "models/embedder", supportedGenerationMethods: ["embedContent"] },
      ],
    },
    messagesOf: (body) => [body.systemInstruction, ...body.contents].map((m) => m.parts[0].text),
    piece: (text) => ({ candidates: [{ content: { role: "model", parts: [{ text }] } }] }),
    ending: (finishReason = "STOP") => [{ candidates: [{ finishReason }] }],
  },
  anthropic: {
    keyOf: (headers) => headers["anthropic-version"] && headers["x-api-key"],
    badKey: [401, { type: "authentication_error", message: "invalid x-api-key" }],
    models: { data: [{ id: "claude-old", retires_at: "2027-03-01T00:00:00Z" }] },
    messagesOf: (body) => [body.system, ...body.messages.map(({ content }) => content)],
    piece: (text) => ({ type: "content_block_delta", delta: { type: "text_delta", text } }),
    ending: (stop_reason = "end_turn") => [
      { type: "message_delta", delta: { stop_reason } },
      { type: "message_stop" },
    ],
  },
};

function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify(body));
}

function stream(response, events) {
  if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
  for (const event of events) {
    response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\r\n\r\n`);
  }
}

/** A reply that streams `text` word by word, and ends for the given reason. */
export const says = (text, reason) => (response, dialect) => {
  stream(response, [...text.split(/(?= )/).map(dialect.piece), ...dialect.ending(reason)]);
  response.end();
};

export const fails = (status, error, headers) => (response) =>
  sendJson(response, status, { error }, headers);

export const hangsUp = (response) => response.destroy();

/** A reply that stops after `text` until `finish` is called. `closed` turns true if it is aborted. */
export function pausesAfter(text) {
  const reply = (response, dialect) => {
    stream(response, [dialect.piece(text)]);
    reply.finish = (rest) => says(rest)(response, dialect);
    response.on("close", () => Object.assign(reply, { closed: true }));
  };
  return reply;
}

/** One axis for each group of words, so a test decides which texts mean the same. */
function embed(text, meanings) {
  const vector = new Float32Array(1536);
  const axis = meanings.findIndex((words) => words.test(text));
  vector[axis < 0 ? 1535 : axis] = 1;
  return Buffer.from(vector.buffer).toString("base64");
}

export function mockProviders(retrace, meanings = []) {
  const [replies, received] = [[], []];
  for (const [provider, base] of Object.entries(BASES)) {
    const dialect = DIALECTS[provider];
    retrace.sites.serve(`${base}/*`, async (request, response, url) => {
      const { headers } = request;
      const body = request.method === "POST" ? await json(request) : undefined;
      const chat = body && !body.input ? body : undefined;
      received.push({ url: url.href, headers, body, messages: chat && dialect.messagesOf(body) });
      if (dialect.keyOf(headers) !== KEY) return fails(...dialect.badKey)(response);
      if (!body) return sendJson(response, 200, dialect.models);
      if (chat) return (replies.shift() ?? hangsUp)(response, dialect);
      const data = body.input.map((text, index) => ({ index, embedding: embed(text, meanings) }));
      sendJson(response, 200, { data: data.reverse() });
    });
  }
  return {
    /** Sets the next chat replies. With none left, the connection is dropped. */
    script: (...next) => replies.splice(0, Infinity, ...next),
    /** The requests since the last call. */
    take: () => received.splice(0),
  };
}

/** The records between a prompt's tags. */
export function recordsIn(message) {
  const lines = message.split("\n").filter((line) => line.startsWith('{"id"'));
  return lines.map((line) => JSON.parse(line));
}
