// Markup from a page, an import or a query stays text on every screen that shows it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, until } from "../support/browser.mjs";
import { captured } from "../support/capture.mjs";
import { box } from "../support/library.mjs";
import { openOverlay } from "../support/overlay.mjs";

const REMOTE = "https://remote.example/pixel";
const TITLE = `Planted <img class="planted" src="${REMOTE}"> title`;
const TEXT = [
  `Planted <b class="planted">tags</b> and <a class="planted" href="javascript:go()">a link</a>.`,
  `[Script](javascript:go()) [data](data:text/html,x) <javascript:go()> ![image](${REMOTE})`,
  `<iframe class="planted" src="${REMOTE}"></iframe>`,
].join("\n\n");
const [PAGE_URL, CHAT_URL] = ["https://blog.example/post", "https://claude.ai/chat/planted"];

const escaped = (text) => text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

const retrace = await launch();
await retrace.onboard({ pages: true });
await retrace.request("configure", { settings: { embeddingPaused: true } });

/** Waits for the title to be on show as text, then looks for anything that came alive. */
async function assertInert(screen, name) {
  await screen.getByText(TITLE).first().waitFor();
  const live = await screen.evaluate(() =>
    [...document.querySelectorAll("body :is(.planted, [href], [src])")]
      .filter(({ className, href, src }) => {
        const isScriptLink = typeof href === "string" && !/^(https?|chrome-extension):/.test(href);
        return className === "planted" || isScriptLink || src?.startsWith("http");
      })
      .map(({ outerHTML }) => outerHTML),
  );
  assert.deepEqual(live, [], name);
}

test("markup in a captured page, a chat export and bookmarks is never live", async () => {
  retrace.sites.serve(PAGE_URL, `<title>${escaped(TITLE)}</title><pre>${escaped(TEXT)}</pre>`);
  await retrace.open(PAGE_URL);
  const page = await captured(retrace, PAGE_URL);

  const messages = ["human", "assistant"].map((sender) => ({ uuid: sender, sender, text: TEXT }));
  const chats = [{ uuid: "planted", name: TITLE, chat_messages: messages }];
  const links = ["https://marks.example/", "javascript:go()"].map(
    (url) => `<DT><A HREF="${url}">${escaped(TITLE)}</A>`,
  );
  const app = await retrace.open("app.html#import");
  await app
    .locator("input[type=file][multiple]")
    .setInputFiles([
      file(`${TITLE}.json`.replaceAll("/", ""), JSON.stringify(chats)),
      file("bookmarks.html", `<!DOCTYPE NETSCAPE-Bookmark-file-1><DL>${links.join("\n")}</DL>`),
    ]);
  const chat = await captured(retrace, CHAT_URL);
  await until(() => retrace.request("get", { url: "https://marks.example/" }));
  assert.equal(await app.locator(".planted").count(), 0);
  const locus = await retrace.request("crystallise", { id: chat.id });

  const readers = [page, chat, locus].map(({ id }) => `app.html#item/${id}?q=planted`);
  for (const address of ["popup.html", "panel.html", "app.html", ...readers]) {
    const screen = await retrace.open(address);
    if (readers.includes(address))
      await screen.locator(".reader").getByText("tags").first().waitFor();
    await assertInert(screen, address);
    await box(screen).fill(TITLE);
    await screen.locator(".hit-list mark").first().waitFor();
    await assertInert(screen, `a search in ${address}`);
    await screen.close();
  }

  retrace.sites.serve(CHAT_URL, "<textarea id=prompt></textarea>");
  await assertInert(await openOverlay(await retrace.open(CHAT_URL)), "the overlay");
  assert.ok(!retrace.sites.requests.some(({ url }) => url === REMOTE));
});
