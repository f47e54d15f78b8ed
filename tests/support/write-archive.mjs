// Writes tests/fixtures/archives/<version>.json.gz: a small archive as this release stores it, and
// what this release answers about it. Run it once for each release, after `npm run build`:
//   node --import tsx tests/support/write-archive.mjs

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { SAMPLE_CHAT, SAMPLE_PAGES } from "../../scripts/start/samples.ts";
import { root } from "../../scripts/support/paths.ts";
import { Retrace } from "../../scripts/support/retrace.ts";
import { until } from "../../scripts/support/until.ts";
import { nameOf, readRaw } from "./raw-archive.mjs";

const time = Date.UTC(2026, 5, 15, 12);
const retrace = await Retrace.launch();
const request = retrace.request.bind(retrace);

await request("configure", { settings: { chats: true, followDeletions: false } });
const turns = SAMPLE_CHAT.parts.map((text, at) => ({ role: at % 2 ? "assistant" : "user", text }));
const items = [
  ...SAMPLE_PAGES.map(({ url, title, parts }) => ({ url, title, time, text: parts.join("\n\n") })),
  { url: SAMPLE_CHAT.url, title: SAMPLE_CHAT.title, time, turns },
  { url: "https://visit.example/", title: "図書館 in Plzeň", time },
  { url: "https://forgotten.example/", title: "Forgotten", time, text: "A marmot." },
];
await request("add", { items });
await request("forget", { url: items.at(-1).url });
const { id } = await request("get", { url: SAMPLE_CHAT.url });
const project = await request("createProject", { name: "Workshop" });
const room = await request("createRoom", { project: project.id, name: "Wheels" });
await request("assignRoom", { ids: [id], project: project.id, room: room.id });
await request("tagItems", { ids: [id], add: ["repairs"], remove: [] });
const locus = await request("crystallise", { id });
await request("setRule", { pattern: "diary.example", level: "nothing" });
await retrace.settled();
await request("ask", { question: "How do I revive a sourdough starter?", project: 0 });

const messages = [
  ...[...items, locus].map(({ url }) => ({ type: "get", url })),
  { type: "configure", settings: {} },
  { type: "library" },
  { type: "rules" },
  { type: "chatLog", project: 0 },
];
const answers = [];
for (const message of messages) answers.push([message, await request(message.type, message)]);

const raw = await until(async () => {
  await request("status");
  await new Promise((resolve) => setTimeout(resolve, 4000));
  const stored = await readRaw(retrace);
  return Object.values(stored.files).map(nameOf).join().includes("words-segment") && stored;
}, "the files to be saved");
await retrace.close();

const { version } = JSON.parse(readFileSync(join(root, "manifest.json"), "utf8"));
const folder = join(root, "tests/fixtures/archives");
mkdirSync(folder, { recursive: true });
const fixture = gzipSync(JSON.stringify({ raw, answers }));
writeFileSync(join(folder, `${version}.json.gz`), fixture, { flag: "wx" });
