// An import accounts for everything: each file, each block of a chat, each date and encoding.

import assert from "node:assert/strict";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { launch, outsideData } from "../support/browser.mjs";
import { audit } from "../support/library.mjs";
import {
  chatgpt,
  everything,
  file,
  finished,
  importFiles,
  titlesFound,
  zip,
} from "../support/transfer.mjs";

const retrace = await launch();
await retrace.onboard();
await retrace.request("configure", { settings: { embeddingPaused: true } });
const page = await retrace.open("app.html#import");
const inputs = outsideData("failing-inputs");

beforeEach(() => retrace.request("eraseEverything"));

const claude = (uuid, ...content) => ({
  uuid,
  name: uuid,
  created_at: "2026-02-01T09:00:00Z",
  chat_messages: [
    { sender: "human", text: "Un café" },
    { sender: "assistant", content },
  ],
});
const bookmarks = (entry, head = "") =>
  `<!DOCTYPE NETSCAPE-Bookmark-file-1>${head}<DL><DT><A HREF="https://sails.test/">${entry}</DL>`;
const card = (prompt, date) =>
  `<div class="outer-cell"><div class="header-cell">Gemini Apps</div>
  <div class="content-cell">Prompted&nbsp;${prompt}<br>${date}<br><p>Yes.</p></div></div>`;

/** Each input's number of items and turns, its notices, and the words that must find it. */
const INPUTS = {
  "claude-newer-blocks.json": [1, 4, [], "crampons", "bivvy", "snowshoes"],
  "chatgpt-canvas-edit.json": [1, 4, [], "ombudsman"],
  "chatgpt-deep-research.json": [1, 2, [], '"Oversized radiators"'],
  "claude-missing-parent.json": [1, 4, ["partial"], "slowly", "quicker"],
  "claude-single-chat.json": [1, 2, [], "kiln"],
  "bookmarks-notes.html": [1, 0, [], "hydration"],
  "gemini-dates.html": [7, 14, []],
};

test("the inputs that were once misread give their results", { skip: inputs.skip }, async () => {
  for (const [name, [count, turns, notices, ...queries]] of Object.entries(INPUTS)) {
    await retrace.request("eraseEverything");
    const [row] = await importFiles(retrace, page, join(inputs.path, name));
    assert.match(row, new RegExp(`\n${count} added$`));
    const items = await everything(retrace);
    const all = (field) => items.flatMap((item) => item[field] ?? []);
    assert.deepEqual([all("turns").length, all("notices")], [turns, notices], name);
    for (const query of queries) assert.equal((await titlesFound(retrace, query)).length, 1, query);
  }
  const dates = new Set((await everything(retrace)).flatMap(({ seen }) => seen));
  assert.deepEqual([...dates], [Date.parse("2025-05-17T15:04:09Z")]);
});

test("each file of a mixed zip is imported or named, and a chat says what it lacks", async () => {
  const pictures = Array.from({ length: 1_200 }, (_, at) => [`chatgpt/${at}.png`, ""]);
  const workspace = { title: "Rota", conversation_turns: [{ user_turn: { prompt: "Who?" } }] };
  const mixed = zip({
    "chatgpt/conversations.json": [chatgpt("a", "Tides", "Why?")],
    "claude/conversations.json": [claude("Sketch", { type: "image" })],
    "Gemini Apps/MyActivity.json": [{ header: "Gemini Apps", title: "Prompted Kelp" }],
    "Gemini in Workspace/conversation_1.txt": workspace,
    "Work profile/bookmarks.html": bookmarks("Reefing</A>"),
    "Safari/PaymentCards.json": [chatgpt("b", "Cards", "billing")],
    "pages/rye.md": '---\nurl: "https://a.test/"\nkind: page\nfirstSeen: 2026\n---\nRye',
    "<b>notes.txt": "Buy milk",
    ...Object.fromEntries(pictures),
  });
  const [row] = await importFiles(retrace, page, file("mixed.zip", mixed));
  for (const pattern of [
    /5 added.*1,203 files in it were not imported/s,
    /account or billing.*Safari\/PaymentCards\.json/s,
    /JSON export or a backup.*pages\/rye\.md/s,
    /Not a kind of file.*<b>notes\.txt/s,
    /pictures.*1,200 files/s,
  ]) {
    assert.match(row, pattern);
  }
  await audit(page, "import unread files");
  await page.locator("summary", { hasText: "1,200 files" }).click();
  await page.getByText("and 1,100 more").waitFor();

  const items = Object.fromEntries((await everything(retrace)).map((item) => [item.title, item]));
  assert.deepEqual(Object.keys(items).sort(), ["Kelp", "Reefing", "Rota", "Sketch", "Tides"]);
  assert.deepEqual(items.Reefing.notices, ["undated"]);
  const reader = await retrace.open(`app.html#item/${items.Sketch.id}`);
  await reader.getByText("Only its text is stored").waitFor();
  await audit(reader, "chat with parts omitted");
  await reader.close();
});

test("a declared encoding is read, and a refusal names its cause", async () => {
  const declared = bookmarks("Crème</A>", '<META CONTENT="text/html; charset=windows-1252">');
  const chats = JSON.stringify([claude("a")]);
  const rows = await importFiles(
    retrace,
    page,
    file("declared.html", Buffer.from(declared, "latin1")),
    file("narrow.json", Buffer.from(chats, "latin1")),
    file("wide.json", Buffer.from(chats, "utf16le")),
    file("PaymentCards.json", chats),
  );
  const expected = [/1 added/, /encoding/, /encoding/, /account details/];
  for (const [at, pattern] of expected.entries()) assert.match(rows[at], pattern);
  assert.deepEqual(await titlesFound(retrace, "crème"), ["Crème"]);
});

test("of a team's export only the person's chats are imported, once it is known who that is", async () => {
  const owned = (name) => ({ ...claude(name), account: { uuid: name.split("-")[0] } });
  const team = zip({
    "batch-0/conversations.json": [...["them-1", "me-1", "me-2"].map(owned), claude("nobody")],
    "batch-1/conversations.json": [owned("other-1")],
  });
  const titles = async () => (await everything(retrace)).map(({ title }) => title);
  const path = file("team.zip", team);
  assert.match((await importFiles(retrace, page, path))[0], /several accounts/);
  await audit(page, "import team export");
  const say = async (link) => {
    await page.getByLabel("A link to one of your own chats").fill(link);
    await page.getByRole("button", { name: "Import my chats" }).click();
  };
  await say("https://claude.ai/chat/unknown");
  await page.getByText("not of a chat in this export").waitFor();
  assert.deepEqual(await titles(), []);
  await say("https://claude.ai/chat/me-2");
  await page.getByText("2 added · 2 of other accounts left out").waitFor();
  await finished(retrace, page, [path]);
  assert.deepEqual(await titles(), ["me-1", "me-2"]);

  // A chat that was seen on the site says it without asking.
  await retrace.request("eraseEverything");
  const turns = [{ role: "user", text: "Un café" }];
  await retrace.request("add", {
    items: [{ url: "https://claude.ai/chat/me-1", title: "", turns }],
  });
  await importFiles(retrace, page, file("team-again.zip", team));
  assert.deepEqual(
    (await everything(retrace)).map(({ url }) => url.split("/").at(-1)),
    ["me-1", "me-2"],
  );
});

test("a Claude chat that names no current branch takes its newest", async () => {
  const message = (uuid, parent, sender, minute) => ({
    uuid,
    sender,
    text: uuid,
    parent_message_uuid: parent,
    created_at: `2026-02-01T09:0${minute}:00Z`,
  });
  const chat_messages = [
    message("prompt", "00000000-0000-4000-8000-000000000000", "human", 0),
    message("retried", "prompt", "assistant", 2),
    message("first", "prompt", "assistant", 1),
  ];
  await importFiles(retrace, page, file("branches.json", [{ ...claude("a"), chat_messages }]));
  const [{ turns }] = await everything(retrace);
  assert.deepEqual(
    turns.map(({ text }) => text),
    ["prompt", "retried"],
  );
});

test("importing again in another project copies nothing into it", async (t) => {
  await importFiles(retrace, page, file("first.json", [claude("a")]));
  const [before] = await everything(retrace);
  const { id } = await retrace.request("createProject", { name: "Boats" });
  await retrace.request("configure", { settings: { activeProject: id } });
  t.after(() => retrace.request("configure", { settings: { activeProject: 0 } }));
  await importFiles(retrace, page, file("second.json", [claude("a")]));
  assert.deepEqual((await retrace.request("get", { url: before.url })).places, before.places);
});

const LOCALES = `af am ar ar-EG az be bg bn bs ca cs cy da de el en en-AU en-CA en-GB en-IN es
  es-419 es-MX et eu fi fil fr fr-CA ga gl gu he hi hr hu hy id is it ja ka kk km kn ko lo lt lv mk
  ml mn mr ms my nb ne nl pa pl pt pt-PT ro ru si sk sl sq sr sr-Latn sv sw ta te th tr uk ur uz vi
  zh zh-HK zh-TW zu`.split(/\s+/);

test("Takeout's dates are read in every month of every language, as Intl writes them", async () => {
  const timeIn = (month) => Date.UTC(2025, month, 3 + month, (month * 7) % 24, 4, 9);
  const times = Array.from({ length: 12 }, (_, month) => timeIn(month));
  const style = { dateStyle: "medium", timeStyle: "medium", timeZone: "UTC" };
  const cards = LOCALES.flatMap((locale, chat) => {
    const format = new Intl.DateTimeFormat(locale, style);
    const link = `<a href="https://gemini.google.com/app/${chat}"></a></div>`;
    const written = (time) => card(`${locale} ${time}`, `${format.format(time)} UTC`);
    return times.map((time) => written(time).replace(/<\/div>$/, link));
  });
  const irish = card(`en-IE ${Date.parse("2025-07-03T20:00:00Z")}`, "3 Jul 2025, 21:00:00 IST");
  const isIrishClear = ![-330, -120].includes(new Date("2025-07-03").getTimezoneOffset());
  await importFiles(
    retrace,
    page,
    file("dates.html", cards.join("") + (isIrishClear ? irish : "")),
  );
  const turns = (await everything(retrace)).flatMap((item) => item.turns);
  const prompts = turns.filter(({ role }) => role === "user");
  assert.equal(prompts.length, cards.length + Number(isIrishClear));
  const misread = prompts.filter(({ text, time }) => Number(text.split(" ")[1]) !== time);
  assert.deepEqual(
    misread.map(({ text }) => text),
    [],
  );
});
