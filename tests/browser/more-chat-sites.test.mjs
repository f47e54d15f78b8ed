// The chat sites that need a permission of their own, and Open WebUI on a named host.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CHAT_SITES } from "../../extension/generated/protocol.ts";
import { extensionDir, root } from "../../scripts/support/paths.ts";
import { launch, until } from "../support/browser.mjs";
import { assertNowhere, browsing, captured } from "../support/capture.mjs";
import { audit } from "../support/library.mjs";
import { MORE_SITES, UUID } from "../support/more-chat-sites.mjs";
import { openOverlay, overlayHits } from "../support/overlay.mjs";

const retrace = await launch();
await retrace.onboard({ chats: true });
const { visit, get, configure, afterAnotherCapture } = browsing(retrace);

const LISTING = "\n\n```sh\nbrew tea\n```";

function pageOf(name, reply = "Three minutes") {
  const { title, box, exchange } = MORE_SITES[name];
  const exchanges = exchange("How hot?", `Ninety on ${name}`, 0) + exchange("How long?", reply, 1);
  return `<!doctype html><title>${title}</title><nav><a href="/other">Another chat</a></nav>
    <main><div id="list">${exchanges}</div>${box}</main>`;
}

test("a site is a row and a file, has a fixture here, and asks for nothing at install", () => {
  const files = readdirSync(join(root, "extension/content/chat/sites"));
  assert.deepEqual(files, CHAT_SITES.map(({ name }) => `${name}.ts`).sort());
  const optional = CHAT_SITES.filter(({ isOptional }) => isOptional).map(({ name }) => name);
  assert.deepEqual(optional, Object.keys(MORE_SITES));
  const manifest = JSON.parse(readFileSync(join(extensionDir, "manifest.json"), "utf8"));
  const released = ["claude.ai", "chatgpt.com", "chat.openai.com", "gemini.google.com"];
  const patterns = released.map((host) => `https://${host}/*`);
  assert.deepEqual(
    [manifest.host_permissions, manifest.content_scripts[0].matches],
    [patterns, patterns],
  );
});

test("ticking a site, or naming a host, follows its open tab and no other site", async (t) => {
  const { grok, kimi, openwebui } = MORE_SITES;
  await visit(t, kimi.url, pageOf("kimi", "Unticked"));
  await visit(t, grok.url, pageOf("grok"));
  await visit(t, openwebui.url, pageOf("openwebui"));
  await retrace.approveHosts(["https://grok.com/*", "http://nas.test/*"]);
  const settings = await visit(t, "app.html#settings");
  const tick = settings.getByRole("checkbox", { name: "Grok" });
  await tick.click();
  await captured(retrace, grok.url, "Three minutes");
  await until(() => tick.isChecked());

  const field = settings.getByRole("textbox", { name: "Open WebUI" });
  await field.fill("*.test");
  await field.press("Enter");
  await settings.getByText("Type the address of your Open WebUI").waitFor();
  await field.fill("nas.test:3000/c/");
  await field.press("Enter");
  await settings.getByRole("button", { name: "Stop following http://nas.test:3000" }).waitFor();
  await captured(retrace, openwebui.url, "Three minutes");
  await assertNowhere(retrace, "Unticked");
  await audit(settings, "settings-chat-sites");

  await tick.press("Space");
  await until(async () => !(await tick.isChecked()));
  await retrace.onboard({ chats: true, pages: true });
  await until(() => tick.isDisabled());
});

for (const [name, { url, isUntitled, isDated }] of Object.entries(MORE_SITES)) {
  test(`${name}: its turns are kept, a streamed one too, and the overlay writes in its box`, async (t) => {
    const page = await visit(t, url, pageOf(name));
    const row = MORE_SITES[name].exchange("And milk?", "Aft", 2);
    await page.evaluate(async (html) => {
      document.querySelector("#list").insertAdjacentHTML("beforeend", html);
      const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
      while (texts.nextNode().data !== "Aft");
      for (const more of ["er", "war", "ds"]) {
        await new Promise((next) => setTimeout(next, 150));
        texts.currentNode.data += more;
      }
    }, row);

    const frame = await openOverlay(page);
    await page.keyboard.type('"Ninety on grok"');
    await frame.getByRole("option").getByText("Ninety on grok").first().waitFor();
    await overlayHits(frame);
    await page.keyboard.press("Alt+Enter");
    const written = () =>
      page.evaluate(() => {
        const field = document.querySelector('textarea, [role="textbox"]');
        return field.value ?? field.textContent;
      });
    await until(async () => (await written()).includes("Ninety on grok"));

    const item = await captured(retrace, url, "Afterwards");
    const said = [
      "How hot?",
      `Ninety on ${name}`,
      "How long?",
      "Three minutes",
      "And milk?",
      "Afterwards",
    ];
    assert.deepEqual(
      item.turns.map(({ role, text }) => [role, text]),
      said.map((text, at) => (at % 2 ? ["assistant", text + LISTING] : ["user", text])),
    );
    assert.equal(item.title, isUntitled ? "How hot?" : "Tea");
    assert.deepEqual(item.notices, isDated ? [] : ["undated"]);
    if (isDated) assert.equal(item.firstSeen, Date.parse("2026-03-01T09:41:00Z"));
  });
}

test("articles and other ports stay pages, and temporary chats stay out", async (t) => {
  await visit(t, `https://grok.com/c/hush-1#private`, pageOf("grok", "Dunnart"));
  await visit(t, "https://chat.qwen.ai/c/guest", pageOf("qwen", "Dunnart"));
  await visit(t, "http://nas.test:3000/?temporary-chat=true", pageOf("openwebui", "Dunnart"));
  await afterAnotherCapture(t);
  await assertNowhere(retrace, "Dunnart");

  t.after(() => configure({ chats: true }));
  await configure({ chats: false });
  for (const url of ["https://www.perplexity.ai/hub/blog/tea", "http://nas.test:8080/photos"]) {
    await visit(t, url, "<title>Plain</title><p>An ordinary page</p>");
    assert.equal((await captured(retrace, url, "An ordinary page")).kind, "page");
  }
});

test("an Open WebUI chat from an export is the one that its host shows", async () => {
  const item = await get(`retrace:conversation/open-webui/${UUID}`);
  assert.equal(item.url, MORE_SITES.openwebui.url);
});
