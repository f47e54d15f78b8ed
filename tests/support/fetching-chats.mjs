// Chat pages that fetch their conversation, and the responses that each site gives them.

export const SECOND = 1000;

/** A page whose `load(path, how)` fetches as the sites do, and gives what the page itself read. */
export function serveFetchingPage(sites, url, { markup = "", first = [] } = {}) {
  const script = `
    const byXhr = (path) => new Promise((done) => {
      const request = new XMLHttpRequest();
      request.open("POST", path);
      request.onload = () => done(request.responseText);
      request.send("f.req=1");
    });
    window.load = (path) => path.includes("batchexecute")
      ? byXhr(path)
      : fetch(new Request(path, { headers: { authorization: "Bearer hushtoken" } })).then((it) => it.text());
    window.loaded = (async () => {
      const bodies = [];
      for (const path of ${JSON.stringify(first)}) bodies.push(await load(path));
      return bodies;
    })();`;
  sites.serve(
    url,
    `<!doctype html><title></title><script>${script}</script><main>${markup}</main>`,
  );
}

export function serveResponse(sites, url, body) {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  sites.serve(url, text, { "content-type": "application/json" });
  return text;
}

const roleOf = (at) => (at % 2 ? "assistant" : "user");

/** `turns` alternate from a prompt; each is a text, or its text and its time. */
const dated = (turns, start) =>
  turns.map((turn, at) => (Array.isArray(turn) ? turn : [turn, start + at * SECOND]));

export function claudeChat(id, turns, { start = Date.UTC(2025, 2, 3), ...fields } = {}) {
  const chat_messages = dated(turns, start).map(([text, time], at) => ({
    uuid: `${id}-${at}`,
    sender: at % 2 ? "assistant" : "human",
    created_at: new Date(time).toISOString(),
    content: typeof text === "string" ? [{ type: "text", text }] : text.content,
    attachments: text.attachments,
  }));
  return { uuid: id, name: "Fetched chat", chat_messages, ...fields };
}

/** The messages from `from` up to `to` of `turns`. */
export function chatgptPage(id, turns, from, to) {
  const messages = dated(turns, Date.UTC(2025, 2, 3)).map(([text, time], at) => ({
    id: `${id}-${at}`,
    author: { role: roleOf(at) },
    create_time: time / SECOND,
    content: { content_type: "text", parts: [text] },
  }));
  const page_info = { start_cursor: `${id}-${from}`, has_previous_page: from > 0 };
  return { conversation_id: id, title: "Paged", messages: messages.slice(from, to), page_info };
}

export function geminiPage(id, prompt, reply) {
  const exchange = [[`c_${id}`, "r_1"], null, [[prompt]], [[["rc_1", [reply]]]], [1_741_000_000]];
  const answer = JSON.stringify([["wrb.fr", "hNvQHb", JSON.stringify([[exchange], null])]]);
  return `)]}'\n\n${answer.length}\n${answer}\n`;
}
