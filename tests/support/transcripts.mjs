// Coding agents' transcripts of our own, whose texts alternate between the person and the agent.

const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const time = (at) => new Date(Date.UTC(2026, 2, 1, 10, at)).toISOString();

/** A text may be a list, for a reply that was written in several records. */
export function claudeCode(sessionId, ...texts) {
  const record = (type, text, uuid, at) => ({
    ...{ parentUuid: null, isSidechain: false, cwd: "/src/my kiln", sessionId, type, uuid },
    message: { role: type, content: [{ type: "text", text }] },
    timestamp: time(at),
  });
  const turn = (parts, at) =>
    [parts].flat().map((text, n) => record(at % 2 ? "assistant" : "user", text, `${at}-${n}`, at));
  return lines(texts.flatMap(turn));
}

export function codex(id, ...texts) {
  const event = (message, at) => ({
    timestamp: time(at),
    type: "event_msg",
    payload: { type: at % 2 ? "agent_message" : "user_message", message },
  });
  return lines([{ type: "session_meta", payload: { id, cwd: "/src/loom" } }, ...texts.map(event)]);
}

export function geminiCli(sessionId, ...texts) {
  const message = (content, at) => ({
    id: `m${at}`,
    timestamp: time(at),
    type: at % 2 ? "gemini" : "user",
    content,
  });
  return lines([{ sessionId, projectHash: "ab" }, ...texts.map(message)]);
}

export function cursor(...texts) {
  const message = (text, at) => ({
    role: at % 2 ? "assistant" : "user",
    message: { content: [{ type: "text", text }] },
  });
  return lines(texts.map(message));
}

/** As one uncompressed Zstandard block, of up to 128 kB. */
export function zstd(text) {
  const bytes = Buffer.from(text);
  const block = Buffer.alloc(3);
  block.writeUIntLE(bytes.length * 8 + 1, 0, 3);
  return Buffer.concat([Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x38]), block, bytes]);
}
