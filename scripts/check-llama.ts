// Runs Ask and deep search in the built extension against a real llama-server on loopback.
// Usage: npm run check:llama -- MODEL.gguf

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { basename } from "node:path";
import type { ModelChoice } from "../extension/generated/protocol.ts";
import { extensionDir } from "./support/paths.ts";
import { Retrace } from "./support/retrace.ts";
import { say, which } from "./support/run.ts";
import { until } from "./support/until.ts";

const PAGES = [
  {
    url: "https://shore.example/kelp",
    title: "Forests under the sea",
    text: "Giant kelp grows up to 60 centimetres a day in cold water. Sea otters protect it by eating urchins.",
  },
  {
    url: "https://oven.example/starter",
    title: "Keeping a sourdough starter",
    text: "Feed the starter equal weights of flour and water every twelve hours. A grey liquid on top means that it is hungry.",
  },
  {
    url: "https://spokes.example/chain",
    title: "When to replace a bicycle chain",
    text: "Replace the chain once it has stretched by half a percent, or it will wear out the cassette.",
  },
];

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

async function checkAsk(retrace: Retrace): Promise<void> {
  let after: number | undefined;
  for (const question of ["How fast does giant kelp grow?", "What protects it?"]) {
    const reply = await retrace.request("ask", { question, after });
    after = reply.id;
    say(`${question}\n  ${reply.answer}\n  Cited a source: ${/\[\d\]/.test(reply.answer)}`);
    assert.equal(reply.problem, null);
    assert.equal(reply.sources[0]?.url, PAGES[0]?.url);
    assert.equal((await retrace.request("sent", { id: reply.id })).length, 1);
  }
  const offTopic = await retrace.request("ask", { question: "Who painted the Mona Lisa?" });
  say(`Who painted the Mona Lisa?\n  ${offTopic.answer}`);
  assert.deepEqual(await retrace.request("sent", { id: offTopic.id }), []);
}

async function checkDeepSearch(retrace: Retrace): Promise<void> {
  const question = "looking after the yeast culture for baking bread";
  const { outcome, problem } = await retrace.request("deepSearch", { question });
  assert(outcome.type === "deep");
  const source = (fellBack: boolean): string => (fellBack ? "the fallback's" : "the model's");
  say(`${question}\n  Keywords (${source(outcome.ownKeywords)}): ${outcome.keywords.join(", ")}`);
  console.log(`  Picks (${source(outcome.unranked)}), of ${outcome.candidates.length}:`);
  for (const { title, reason } of outcome.picks) console.log(`    ${title}: ${reason}`);
  assert.equal(problem, null);
  const candidates = await retrace.request("items", { ids: outcome.candidates });
  assert(candidates.some(({ url }) => url === PAGES[1]?.url));
}

const program = process.env.LLAMA_SERVER ?? which("llama-server");
const modelFile = process.argv[2] ?? process.env.LLAMA_MODEL;
if (!program) throw new Error("Put llama.cpp's llama-server on PATH, or name it in LLAMA_SERVER");
if (!modelFile || !existsSync(modelFile)) {
  throw new Error("Give the path of an instruct model in GGUF format, or name it in LLAMA_MODEL");
}
if (!existsSync(extensionDir)) throw new Error("Run `npm run build` first");

const port = await freePort();
const origin = `http://127.0.0.1:${port}`;
const options = [
  "--host",
  "127.0.0.1",
  "--port",
  String(port),
  "--ctx-size",
  "4096",
  "--seed",
  "1",
];
const server = spawn(program, ["--model", modelFile, ...options], { stdio: "ignore" });
process.once("exit", () => server.kill());
await once(server, "spawn");
await until(
  async () => {
    if (server.exitCode !== null) throw new Error(`${program} could not load ${modelFile}`);
    return (await fetch(`${origin}/health`).catch(() => null))?.ok;
  },
  "the model to load",
  120_000,
);

const retrace = await Retrace.launch();
try {
  const choice: ModelChoice = {
    provider: "compatible",
    model: basename(modelFile),
    server: `${origin}/v1`,
  };
  await retrace.grantHosts(["http://127.0.0.1/*"]);
  await retrace.request("add", { items: PAGES });
  await retrace.settled();
  say(`Models: ${(await retrace.request("listModels", { choice })).map(({ id }) => id)}`);
  await retrace.request("testProvider", { choice, embedding: false });
  const { assist } = await retrace.request("configure", { settings: {} });
  await retrace.request("configure", { settings: { assist: { ...assist, chat: choice } } });
  await checkAsk(retrace);
  await checkDeepSearch(retrace);
  say("Every exchange with the server completed. What the model wrote is for you to judge.");
} finally {
  await retrace.close();
  server.kill();
}
