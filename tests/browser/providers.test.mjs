// Setting providers up, what each is sent, how each fails, and a provider's embedding model.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ABOUT_KELP, KELP, launchWithArchive, OTTERS, STARTER, VISIT } from "../support/assist.mjs";
import { BASES, fails, hangsUp, KEY, ORIGINS, says } from "../support/assist-providers.mjs";
import { until } from "../support/browser.mjs";
import { audit, becomes, button } from "../support/library.mjs";

const { retrace, mocks, set, turnOn } = await launchWithArchive([/sourdough|quux/, /kelp/i]);
await retrace.approveHosts(ORIGINS);
const inChrome = (work, argument) => retrace.control.evaluate(work, argument);
const stored = async (area) =>
  JSON.stringify(await inChrome((it) => chrome.storage[it].get(), area));
const assist = async () => (await retrace.request("configure", { settings: {} })).assist;

async function openSetUp(purpose) {
  const page = await retrace.open("app.html#settings/providers");
  await button(page.locator(".setting-row", { hasText: purpose }), "Set up").click();
  return page;
}

test("a key is added, tested, synced and removed, after the page says what is sent", async () => {
  const page = await openSetUp("Answers and deep search");
  const model = page.getByLabel("Model", { exact: true });
  const offered = () =>
    page.locator("datalist option").evaluateAll((all) => all.map((it) => it.value));
  assert.equal(await model.inputValue(), "gemini-3.5-flash-lite");
  assert.deepEqual(await offered(), ["gemini-3.5-flash-lite", "gemini-3.8-flash"]);
  await page.getByText("What will be sent to generativelanguage.googleapis.com").waitFor();
  await audit(page, "provider dialog");

  await page.getByRole("combobox", { name: "Provider" }).selectOption("OpenAI");
  assert.deepEqual(await offered(), ["gpt-6-luna"]);
  await page.getByLabel("API key").fill("a-wrong-key");
  const mayReach = () =>
    inChrome(() => chrome.permissions.contains({ origins: ["https://api.openai.com/*"] }));
  assert.deepEqual([await mayReach(), mocks.take()], [false, []]);
  await button(page, "Test").click();
  await page.getByText("OpenAI did not accept the key").waitFor();
  assert.equal(await mayReach(), true);

  await page.getByLabel("API key").fill(` ${KEY} `);
  await button(page, "List models").click();
  await model.fill("gpt-4o-mini");
  await page.getByText("gpt-4o-mini shuts down on 2027-01-14.").waitFor();
  mocks.script(says("Hi"));
  await button(page, "Test").click();
  await page.getByText("gpt-4o-mini answered.").waitFor();
  const sent = mocks.take().map(({ url, messages }) => [url, messages?.at(-1)]);
  const hello = [`${BASES.openai}/chat/completions`, "Hello"];
  assert.deepEqual(sent, [hello, [`${BASES.openai}/models`, undefined], hello]);
  assert.equal((await assist()).chat, null);
  await button(page, "Turn on").click();
  await page.getByText("gpt-4o-mini at api.openai.com").waitFor();
  await page.getByLabel("Keep the chat").selectOption("For 7 days");
  await becomes(async () => (await assist()).keepLog, "week");

  const holders = async () => [
    (await stored("local")).includes(KEY),
    (await stored("sync")).includes(KEY),
  ];
  assert.deepEqual(await holders(), [true, false]);
  await page.getByRole("switch", { name: "Sync keys" }).click();
  await becomes(holders, [false, true]);
  await audit(page, "provider settings");
  assert.ok(!(await page.content()).includes(KEY));
  await button(page, "Remove").click();
  await button(page, "Remove").waitFor({ state: "detached" });
  assert.deepEqual(await holders(), [false, false]);
  const { problem } = await retrace.request("ask", { question: ABOUT_KELP });
  assert.match(problem.message, /No key is saved for OpenAI/);
  assert.deepEqual(mocks.take(), []);
});

test("each provider gets its own dialect, with the key only in a header", async () => {
  await retrace.grantHosts(ORIGINS);
  const turns = ([system, user]) => [
    { role: "system", content: system },
    { role: "user", content: user },
  ];
  const common = { model: "a-model", stream: true };
  const expected = {
    openai: (said) => [
      "/chat/completions",
      { ...common, messages: turns(said), max_completion_tokens: 4096, store: false },
    ],
    compatible: (said) => [
      "/chat/completions",
      { ...common, messages: turns(said), max_tokens: 1536, reasoning_effort: "none" },
    ],
    anthropic: (said) => [
      "/messages",
      { ...common, system: said[0], messages: turns(said).slice(1), max_tokens: 4096 },
    ],
    gemini: ([system, text]) => [
      "/models/a-model:streamGenerateContent?alt=sse",
      {
        systemInstruction: { parts: [{ text: system }] },
        contents: [{ role: "user", parts: [{ text }] }],
        generationConfig: { maxOutputTokens: 4096 },
        store: false,
      },
    ],
  };
  for (const [provider, requestFor] of Object.entries(expected)) {
    await turnOn(provider);
    mocks.script(says("Très vite [1]."));
    const { answer, sources, id } = await retrace.request("ask", { question: ABOUT_KELP });
    assert.deepEqual(
      [answer, sources[0]],
      ["Très vite [1].", { url: KELP.url, title: KELP.title }],
    );
    const [record] = await retrace.request("sent", { id });
    const [path, body] = requestFor(record.messages.map(({ text }) => text));
    const received = mocks.take();
    assert.deepEqual(
      received.map((one) => [one.url, one.body]),
      [[BASES[provider] + path, body]],
    );
    const keyed = Object.values(received[0].headers).filter((value) => value.includes(KEY));
    assert.equal(keyed.length, provider === "compatible" ? 0 : 1);
  }
});

test("no model is offered that has been retired, or has its last day announced", async () => {
  const offered = (await retrace.request("providers")).presets.flatMap((it) => it.chatModels);
  assert.ok(offered.length > 0);
  for (const retired of ["gemini-2.5-flash", "gpt-4o-mini"]) assert.ok(!offered.includes(retired));
});

test("a list of models gives Anthropic's last days, and names a wrong address", async () => {
  await turnOn("anthropic");
  const list = (provider, server = "") =>
    retrace.request("listModels", { choice: { provider, model: "", server } });
  assert.deepEqual(await list("anthropic"), [{ id: "claude-old", shutdownDate: "2027-03-01" }]);
  retrace.sites.serve("http://models.test:8080/models", (_, response) =>
    response.writeHead(404).end("404 page not found"),
  );
  await assert.rejects(list("compatible", "http://models.test:8080"), /usually ends in \/v1/);
  mocks.take();
});

test("a key that is only tested, or used to list models, does not replace the saved one", async () => {
  await turnOn("openai");
  const page = await retrace.open("app.html#settings/providers");
  await button(page, "Change").click();
  await page.getByLabel("API key").fill("a-mistyped-key");
  for (const action of ["Test", "List models"]) {
    await button(page, action).click();
    const { headers } = await until(() => mocks.take()[0]);
    assert.equal(headers.authorization, "Bearer a-mistyped-key");
    await page.getByText("OpenAI did not accept the key").waitFor();
  }
  await button(page, "Cancel").click();

  await button(page.locator(".setting-row", { hasText: "Search by meaning" }), "Set up").click();
  await page.getByLabel("API key").fill("a-mistyped-key");
  await button(page, "Turn on").click();
  await page.getByText("OpenAI did not accept the key").waitFor();
  await button(page, "Cancel").click();

  assert.doesNotMatch(await stored("local"), /mistyped/);
  mocks.script(says("Fast."));
  assert.equal((await retrace.request("ask", { question: ABOUT_KELP })).answer, "Fast.");
});

test("no computer loses a key when this one or another turns key sync on or off", async (t) => {
  const [mine, theirs, replaced, both] = ["mine", "theirs", "replaced", "both"].map(
    (name) => `https://${name}.example`,
  );
  const keysIn = (area) =>
    inChrome(async (it) => (await chrome.storage[it].get("keys")).keys, area);
  const fromElsewhere = (keys) => inChrome((it) => chrome.storage.sync.set({ keys: it }), keys);
  const removeAll = async () => {
    for (const server of (await retrace.request("providers")).keyed) {
      await retrace.request("removeKey", { server });
    }
  };
  await removeAll();
  t.after(removeAll);
  for (const server of [mine, replaced, both])
    await retrace.request("saveKey", { server, key: "a" });
  await fromElsewhere({ [theirs]: "b", [both]: "b" });

  await retrace.request("syncKeys", { sync: true });
  const account = await keysIn("sync");
  assert.deepEqual(account, { [mine]: "a", [replaced]: "a", [theirs]: "b", [both]: "b" });
  await fromElsewhere({ ...account, [replaced]: "b" });
  await retrace.request("syncKeys", { sync: false });
  assert.deepEqual(await keysIn("sync"), { [theirs]: "b", [replaced]: "b", [both]: "b" });
  assert.deepEqual(await keysIn("local"), { [mine]: "a", [both]: "a" });
  await retrace.screenshot(await retrace.open("app.html#settings/providers"), "provider-keys");

  await retrace.request("removeKey", { server: replaced });
  await inChrome(() => chrome.storage.sync.remove("keys"));
  await becomes(() => keysIn("local"), { [mine]: "a", [both]: "a", [theirs]: "b" });
  await becomes(async () => (await retrace.request("providers")).keyed, [both, mine, theirs]);
});

test("each failure has its own message beside the local answer, and only some are retried", async () => {
  const soon = { "retry-after-ms": "1" };
  const limited = fails(429, { code: "rate_limit_exceeded" }, soon);
  const perDay = {
    status: "RESOURCE_EXHAUSTED",
    details: [{ violations: [{ quotaId: "PerDay" }] }],
  };
  const answers = (status, body) => (response) => response.writeHead(status).end(body);
  const failures = [
    ["openai", /quota or credit is used up/, fails(429, { type: "insufficient_quota" })],
    ["gemini", /quota or credit is used up/, fails(429, perDay)],
    ["openai", /limiting how fast/, limited, limited, limited],
    ["gemini", /may have been retired/, fails(404, { status: "NOT_FOUND" })],
    ["gemini", /blocked the reply/, says("", "SAFETY")],
    ["anthropic", /cut off/, says("It grows", "max_tokens")],
    ["compatible", /used up its reply on thinking/, says("<think>Kelp is", "length")],
    ["compatible", /more system memory/, fails(500, "model requires more system memory")],
    ["gemini", /refused the request: Bad role/, answers(400, '{"message": "Bad role"}')],
    ["compatible", /ends in \/v1/, answers(404, "404 page not found")],
    ["compatible", /OLLAMA_ORIGINS/, fails(403)],
    ["compatible", /could not be read/, (response) => response.end("<h1>A login page</h1>")],
  ];
  for (const [provider, message, ...replies] of failures) {
    await turnOn(provider);
    mocks.script(...replies);
    const { answer, problem } = await retrace.request("ask", { question: ABOUT_KELP });
    assert.match(problem.message, message);
    assert.match(answer, /60 centimetres/);
    assert.equal(mocks.take().length, replies.length, String(message));
  }
  mocks.script(fails(503, "busy", soon), says("<think>It may be slow</think> Fast."));
  assert.equal((await retrace.request("ask", { question: ABOUT_KELP })).answer, "Fast.");
  mocks.script(hangsUp);
  const { problem } = await retrace.request("ask", { question: ABOUT_KELP });
  assert.match(problem.message, /could not be reached/);
});

test("a provider's embedding model takes over, and is sent nothing from a blocked site", async () => {
  await retrace.request("saveKey", { server: BASES.openai, key: KEY });
  const page = await openSetUp("Search by meaning");
  await page.getByText(/Now: the titles and text of 4 items, about .* tokens/).waitFor();
  await audit(page, "embedding dialog");
  assert.deepEqual(mocks.take(), []);
  await button(page, "Turn on").click();
  await page.getByText("text-embedding-3-small at api.openai.com").waitFor();
  await retrace.settled();
  const inputs = mocks.take().flatMap(({ body }) => body.input);
  const texts = [KELP, OTTERS, STARTER, VISIT].map(({ title, text }) => `${title}\n${text ?? ""}`);
  const tidy = (all) => all.map((text) => text.trim()).sort();
  assert.deepEqual(tidy(inputs), tidy(["Hello", ...texts]));

  // Only the mock model knows what "quux" means.
  await until(async () => (await retrace.request("ask", { question: "quux" })).refused === false);
  const { hits } = await retrace.request("search", { query: "quux", mode: "meaning" });
  assert.equal(hits[0].url, STARTER.url);
  assert.deepEqual(new Set(mocks.take().flatMap(({ body }) => body.input)), new Set(["quux"]));
  await set({});
  await retrace.settled();
  const local = await retrace.request("search", { query: "baking bread", mode: "meaning" });
  assert.deepEqual([local.hits[0].url, mocks.take()], [STARTER.url, []]);
});
