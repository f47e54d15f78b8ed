// Search by meaning across languages, with the real models, and the line that folds weak hits.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Retrace } from "../../scripts/support/retrace.ts";
import { until } from "../../scripts/support/until.ts";
import { launch } from "../support/browser.mjs";

const page = (name, title, text) => ({ url: `https://${name}.example/`, title, text });
const JAM = page(
  "jam",
  "Pear and honey jam",
  "Peel and dice the pears, add honey and lemon juice, and simmer until the jam sets on a cold plate.",
);
const ENGLISH = [
  JAM,
  page("bike", "A skipping chain", "A worn chain rides over the sprockets when you pedal uphill."),
  page("lease", "Getting a deposit back", "A landlord must return the deposit within ten days."),
  page("moon", "Lunar eclipses", "The moon turns red when it passes through the Earth's shadow."),
  page("cats", "Why cats claw furniture", "Cats scratch sofas to mark them. Offer a tall post."),
];
const JELLIES = page(
  "quallen",
  "Rippenquallen",
  "Rippenquallen schwimmen mit acht Reihen von Wimpern durch das Meer und fangen ihre Beute mit klebrigen Fäden. Viele von ihnen leuchten in der Dunkelheit, wenn man sie berührt.",
);
const TAXES = page(
  "impots",
  "Déclarer ses revenus",
  "La déclaration des revenus doit être envoyée avant la fin du mois de mai, faute de quoi une majoration de dix pour cent est appliquée par l'administration fiscale.",
);

const retrace = await launch();
await retrace.onboard();
await retrace.request("add", { items: ENGLISH });
await retrace.settled();

const search = (query, fields) => retrace.request("search", { query, ...fields });
const isEnglishOnly = async (browser = retrace) =>
  (await browser.request("search", { query: "почему луна красная" })).englishOnly;

test("weak hits fold under one line, and a search with none good says so", async () => {
  const panel = await retrace.open("panel.html");
  const [box, rows] = [panel.getByRole("searchbox"), panel.getByRole("option")];
  const fold = panel.getByRole("button", { name: /Show \d+ weak match/ });
  const settled = () => panel.locator('#results[aria-busy="false"]').waitFor();
  await box.fill("fixing my bicycle gears");
  await fold.waitFor();
  await settled();
  assert.equal(await panel.locator("#results .row").count(), 1);
  await retrace.screenshot(panel, "weak-folded");
  await box.press("ArrowDown");
  await rows.getByText("Weak", { exact: true }).first().waitFor();
  assert.equal(await fold.count(), 0);

  await box.fill("quarterback interception statistics");
  await panel.getByText("Nothing matches well").waitFor();
  await retrace.screenshot(panel, "weak-none-good");
  await panel.close();
});

test("items in other languages change the model, and are found in any language", async () => {
  assert.equal(await isEnglishOnly(), true);
  await retrace.request("add", { items: [JELLIES, TAXES] });
  await retrace.settled();
  await retrace.stopEngine();
  for (const [query, { url }] of [
    ["Birnenmarmelade mit Honig Rezept", JAM],
    ["梨子蜂蜜果酱的做法", JAM],
    ["glowing sea creatures that catch prey with sticky threads", JELLIES],
    ["penalty for a late income tax return", TAXES],
  ]) {
    for (const mode of ["auto", "thorough"]) {
      const [first] = (await search(query, { mode })).hits;
      assert.deepEqual([first.url, first.weak], [url, false], `${mode}: ${query}`);
    }
  }
  const ask = (question) => retrace.request("ask", { question });
  assert.equal((await ask("¿Por qué la luna se vuelve roja?")).sources[0].title, "Lunar eclipses");
  assert.equal((await ask("Wer hat die Fußballweltmeisterschaft gewonnen?")).refused, true);
});

test("Settings chooses the model, and the old vectors serve meanwhile", async () => {
  await retrace.request("configure", { settings: { embeddingPaused: true } });
  const app = await retrace.open("app.html#settings/sources");
  await app.getByRole("combobox", { name: "Languages" }).selectOption("English only");
  await app.getByText("A little better for English").waitFor();
  await retrace.screenshot(app, "settings-languages");
  await retrace.stopEngine();
  assert.equal((await retrace.request("status")).pending, ENGLISH.length + 2);
  assert.equal((await search("梨子蜂蜜果酱的做法")).hits[0].url, JAM.url);
  await retrace.request("configure", { settings: { embeddingPaused: false } });
  await retrace.settled();
  assert.equal(await isEnglishOnly(), true);
  const unknown = retrace.request("configure", { settings: { languages: "german" } });
  await assert.rejects(unknown, /settings\.languages/);
});

test("searches in another language change the model, also if the browser is killed midway", async (t) => {
  const browser = await Retrace.launch();
  t.after(() => browser.close());
  await browser.onboard();
  const log = (_, n) => page(`log${n}`, `Harbour log ${n}`, `Berth ${n} took a trawler at dusk.`);
  await browser.request("add", { items: [...ENGLISH, ...Array.from({ length: 200 }, log)] });
  await browser.settled();
  const first = async (query) => (await browser.request("search", { query })).hits[0]?.url;
  const pending = async () => (await browser.request("status")).pending;
  for (const query of ["Wann bekomme ich die Kaution zurück?", "почему луна красная"]) {
    await first(query);
    assert.equal(await pending(), 0);
  }
  await first("梨子蜂蜜果酱的做法");
  const all = await pending();
  assert.ok(all > 0);
  await until(async () => (await pending()) < all, "the first new vectors");
  await browser.crash();
  await browser.start();
  assert.equal(await first("fixing my bicycle gears"), "https://bike.example/");
  await browser.settled();
  assert.equal(await first("梨子蜂蜜果酱的做法"), JAM.url);
});

test("a browser that lists another language starts on the multilingual model", async (t) => {
  const german = await Retrace.launch({ args: ["--accept-lang=en-US,de"] });
  t.after(() => german.close());
  await german.request("add", { items: ENGLISH });
  await german.settled();
  assert.equal(await isEnglishOnly(german), false);
  await german.quit();
  assert.deepEqual(german.networkRequests(), []);
});
