// What the surfaces show while an archive from the first release is upgraded.

import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { launch } from "../support/browser.mjs";
import { audit } from "../support/library.mjs";
import { writeRaw } from "../support/raw-archive.mjs";

const archive = new URL("../fixtures/archives/0.1.0.json.gz", import.meta.url);
const retrace = await launch();

/** Keeps the items' table locked, so that an upgrade starts and cannot finish. */
async function lockItems() {
  const opening = indexedDB.open("retrace");
  await new Promise((resolve) => opening.addEventListener("success", resolve));
  const items = opening.result.transaction("items", "readwrite").objectStore("items");
  globalThis.locked = true;
  const spin = () =>
    globalThis.locked ? items.count().addEventListener("success", spin) : opening.result.close();
  spin();
}

test("every surface shows an upgrade until it ends, also when it opens midway", async () => {
  const { raw } = JSON.parse(gunzipSync(readFileSync(archive)));
  await writeRaw(retrace, raw);
  await retrace.control.evaluate(lockItems);
  const notice = (page) => page.getByRole("progressbar", { name: "Upgrading your archive" });
  const pages = [];
  for (const name of ["app", "popup", "panel", "overlay"]) {
    pages.push(await retrace.open(`${name}.html`));
    await notice(pages.at(-1)).waitFor();
  }
  await audit(pages[1], "popup during an upgrade");
  await retrace.control.evaluate("locked = false");
  for (const page of pages) await notice(page).waitFor({ state: "detached" });
  await pages[0].locator(".row").first().waitFor();
});
