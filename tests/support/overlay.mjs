// Works the overlay from the keyboard, on a page of one of the chat sites.

import { until } from "./browser.mjs";
import { becomes } from "./library.mjs";

export const OVERLAY_KEY = "ControlOrMeta+k";

/** The overlay's frame, while its search box has the keyboard. */
export async function focusedOverlay(page) {
  for (const frame of page.frames().filter((each) => each.url().endsWith("/overlay.html"))) {
    const isTyping = () => document.hasFocus() && document.activeElement.type === "search";
    if (await frame.evaluate(isTyping).catch(() => false)) return frame;
  }
}

/** The content script learns its key just after the page starts; then the modifier loads a frame. */
export async function overlayIsArmed(page, modifier = "ControlOrMeta") {
  await page.bringToFront();
  await until(async () => {
    await page.keyboard.press(modifier);
    return page.locator("retrace-layer").count();
  }, "the overlay's key to be known");
}

export async function openOverlay(page) {
  await overlayIsArmed(page);
  await page.keyboard.press(OVERLAY_KEY);
  return until(() => focusedOverlay(page), "the overlay to open");
}

/** The final hits in an open overlay, best first, as `{ url, title }`. */
export async function overlayHits(frame) {
  await frame.locator(".search-box:not([data-busy])").waitFor();
  return frame
    .getByRole("option")
    .evaluateAll((rows) =>
      rows.map((row) => ({ url: row.href, title: row.querySelector(".row-title").textContent })),
    );
}

export async function closeOverlay(page) {
  await page.keyboard.press("Escape");
  await until(() => page.evaluate(() => document.activeElement.localName !== "retrace-layer"));
}

/** Opens the overlay, types, closes it again, and gives the hits that it showed. */
export async function searchOverlay(page, query) {
  const frame = await openOverlay(page);
  await page.keyboard.type(query);
  await becomes(() => frame.getByRole("searchbox").inputValue(), query);
  const hits = await overlayHits(frame);
  await closeOverlay(page);
  return hits;
}
