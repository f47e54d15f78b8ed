// An imported chat holds more than its page shows, and the page takes none of it away.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../support/browser.mjs";
import { browsing, captured } from "../support/capture.mjs";
import { chatUrl, serveChat } from "../support/chat-mock.mjs";
import { file, importFiles, titlesFound } from "../support/transfer.mjs";

const retrace = await launch();
await retrace.onboard({ chats: true });
const { configure, get, visit } = browsing(retrace);
await configure({ embeddingPaused: true });
const importScreen = await retrace.open("app.html#import");

const SHOWN = ["Summarise this", "It is a lease.", "Draft a reply", "Here is a draft."];
const ARTIFACT = "Dear landlord, the boiler is still broken.";
const textsOf = (item) => item.turns.map((turn) => turn.text);

function importChat(id, attachment, messageIds = id) {
  const messages = SHOWN.map((text, at) => ({
    uuid: `${messageIds}-${at}`,
    sender: at % 2 ? "assistant" : "human",
    content: [{ type: "text", text }],
  }));
  messages[0].attachments = [{ file_name: "lease.txt", extracted_content: attachment }];
  messages[3].content.push({ type: "tool_use", name: "artifacts", input: { content: ARTIFACT } });
  const path = file(`${id}.json`, [{ uuid: id, name: id, chat_messages: messages }]);
  return importFiles(retrace, importScreen, path);
}

async function openChat(t, id) {
  const url = serveChat(retrace.sites, { layout: "claude", id, title: "Seen", turns: SHOWN });
  await visit(t, url);
  return captured(retrace, url, (item) => item.title === "Seen");
}

const WHOLE = [
  `${SHOWN[0]}\n\n[Attached: lease.txt]\n\nThe tenant keeps no ferrets.`,
  ...SHOWN.slice(1, 3),
  `${SHOWN[3]}\n\n${ARTIFACT}`,
];

for (const ids of ["same", "other"]) {
  test(`opening an imported chat with ${ids} ids neither doubles nor shrinks it`, async (t) => {
    await importChat(
      `first-${ids}`,
      "The tenant keeps no ferrets.",
      ids === "other" ? "x" : undefined,
    );
    assert.deepEqual(textsOf(await openChat(t, `first-${ids}`)), WHOLE);
  });
}

test("importing a chat that was captured completes it", async (t) => {
  await openChat(t, "second");
  await importChat("second", "The tenant keeps no ferrets.", "x");
  assert.deepEqual(textsOf(await get(chatUrl("claude", "second"))), WHOLE);
});

test("a 2.2 MB attachment is cut, and every turn after it is kept", async (t) => {
  await importChat("huge", "Clause upon clause.\n".repeat(110_000));
  assert.ok((await titlesFound(retrace, "boiler")).includes("huge"));
  for (const item of [await get(chatUrl("claude", "huge")), await openChat(t, "huge")]) {
    assert.deepEqual(textsOf(item).slice(1), WHOLE.slice(1));
    assert.ok(item.turns[0].text.length > 1_900_000 && item.notices.includes("cut"));
  }
});
