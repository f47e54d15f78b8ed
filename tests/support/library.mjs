// What the tests of the popup, the panel and the tab do again and again.

import assert from "node:assert/strict";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import axe from "axe-core";
import { screenshotDir } from "../../scripts/support/paths.ts";
import { until } from "../../scripts/support/until.ts";

export const box = (page) => page.getByRole("searchbox");
export const row = (page, name) => page.locator(".row", { hasText: name });
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const titles = (page) => page.locator(".row .row-title").allTextContents();
export const selected = (page) => page.locator('.row[aria-selected="true"] .row-title');

/** Waits for `read` to give `expected`, and fails with the difference if it never does. */
export async function becomes(read, expected) {
  await until(async () => isDeepStrictEqual(await read(), expected), "", 20_000).catch(() => {});
  assert.deepEqual(await read(), expected);
}

/** `press` alone does not wait for a disabled control as `click` does, and the key is then lost. */
export async function enterOn(control) {
  await until(() => control.isEnabled(), `${control} to be enabled`);
  await control.press("Enter");
}

/** Types a query and waits for its final ranking. */
export async function search(page, query) {
  await box(page).fill(query);
  await page.locator(".search-box:not([data-busy])").waitFor();
}

/** Clicks through an open menu and its further menus. */
export async function choose(page, ...labels) {
  for (const label of labels)
    await page.getByRole("menu").getByText(label, { exact: true }).click();
}

export async function giveName(page, name) {
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.keyboard.press("Enter");
  await page.locator("dialog").waitFor({ state: "detached" });
}

/** The address of the tab that `act` opens. */
export async function openedBy(retrace, act) {
  const [tab] = await Promise.all([retrace.context.waitForEvent("page"), act()]);
  const url = await until(() => tab.url() !== "about:blank" && tab.url());
  await tab.close();
  return url;
}

/**
 * Opens a page whose requests can be upset. `held` and `failing` list request types, or search
 * modes, or "*"; they are globals of the page, which a test may change.
 */
export async function openUpset(retrace, address, upsets) {
  const page = await retrace.open(address);
  await page.addInitScript(({ held = [], failing = [] }) => {
    Object.assign(globalThis, { held, failing });
    const send = chrome.runtime.sendMessage;
    chrome.runtime.sendMessage = async (message) => {
      const listed = (list) =>
        ["*", message.type, message.mode].some((name) => list.includes(name));
      while (listed(globalThis.held)) await new Promise((resolve) => setTimeout(resolve, 20));
      if (!listed(globalThis.failing)) return send(message);
      return { ok: false, error: { code: "storage", message: "The disk could not be read" } };
    };
  }, upsets);
  await page.reload();
  return page;
}

/**
 * Fails on anything that axe finds serious, light or dark, or that spills out sideways.
 * With RETRACE_SCREENSHOTS set, it also saves what it looked at in dist/screenshots.
 */
export async function audit(page, name, frame = page) {
  if (!(await frame.evaluate(() => "axe" in globalThis))) await frame.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    if (process.env.RETRACE_SCREENSHOTS) {
      const file = `${name.replace(/\W+/g, " ").trim().replaceAll(" ", "-")}-${colorScheme}.png`;
      await page.screenshot({ path: join(screenshotDir, file), animations: "disabled" });
    }
    // Only colours differ between the two.
    const runOnly = colorScheme === "dark" ? ["color-contrast", "link-in-text-block"] : undefined;
    const found = await frame.evaluate(async (options) => {
      const { violations } = await globalThis.axe.run({ ...options, resultTypes: ["violations"] });
      return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 160)} ${nodes[0].failureSummary}`);
    }, runOnly && { runOnly });
    assert.deepEqual(found, [], `${name}, ${colorScheme}: ${found.join("\n")}`);
  }
  const spilling = await frame.evaluate(() =>
    [...document.querySelectorAll("html, main, dialog, .hits, .row, .entry, .reader, .page")]
      .filter((element) => element.scrollWidth > element.clientWidth + 1)
      .map((element) => `${element.tagName}.${element.className}`),
  );
  assert.deepEqual(spilling, [], `${name} spills sideways: ${spilling}`);
}
