// The timeline's sittings, the ways into and out of them, and keeping a page out for good.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch, until } from "../support/browser.mjs";
import { popupOver } from "../support/capture.mjs";
import {
  audit,
  becomes,
  box,
  button,
  choose,
  enterOn,
  openedBy,
  openUpset,
  row,
  search,
  selected,
  titles,
} from "../support/library.mjs";
import {
  ADVICE,
  ALONE,
  at,
  DAY_OF_RESEARCH,
  groupedTabs,
  HULLS,
  LONG,
  NOISE,
  ROLL,
} from "../support/sittings.mjs";

const DAY = 86_400_000;
// Enough newer days to put the research far down the list.
const NEWER = Array.from({ length: 130 }, (_, n) => ({
  url: `https://filler.example/${n}`,
  title: `Filler ${n}`,
  text: `Filler number ${n}.`,
  time: at(12) + DAY + n * 60_000,
}));

const retrace = await launch();
await retrace.onboard();
await retrace.grantHosts();
await retrace.request("configure", { settings: { embeddingPaused: true } });
await retrace.request("add", { items: [...DAY_OF_RESEARCH, { ...HULLS, time: at(14, 15) }] });
const idOf = async ({ url }) => (await retrace.request("get", { url }))?.id;
const ids = await Promise.all(LONG.map(idOf));
await retrace.request("tagItems", {
  ids,
  add: ["taxes", "to read later", "urgent", "household paperwork"],
  remove: [],
});
for (const { url } of DAY_OF_RESEARCH) retrace.sites.serve(url, "<title>A page</title>");

async function open(t, address) {
  const page = await retrace.open(address);
  t.after(() => page.close());
  return page;
}

const kayaks = (page) => page.getByRole("group", { name: /^Kayak, 9:05\s.\s9:40/ });
const fold = (page) => page.getByRole("option", { name: /3 title-only visits/ });
const groups = () => retrace.control.evaluate(groupedTabs);
const scrollOf = (part) => part.evaluate(({ scrollTop }) => Math.round(scrollTop));
const closeGroups = () =>
  retrace.control.evaluate(async () => {
    const tabs = (await chrome.tabs.query({})).filter(({ groupId }) => groupId >= 0);
    await chrome.tabs.remove(tabs.map(({ id }) => id));
  });

test("sittings have a name and times, and their noise folds, by pointer and by keyboard", async (t) => {
  for (const [address, name] of [
    ["app.html", "tab"],
    ["panel.html", "panel"],
  ]) {
    const page = await open(t, address);
    const listed = [ALONE, LONG[1], HULLS, LONG[0], ADVICE, ROLL, HULLS].map(({ title }) => title);
    await becomes(() => titles(page), listed);
    assert.deepEqual(await titles(kayaks(page)), listed.slice(4));
    await kayaks(page).locator(".row").first().hover();
    await audit(page, `sittings in the ${name}`);

    await fold(page).click();
    await becomes(() => titles(page), [...listed, ...NOISE.map(({ title }) => title).reverse()]);
    await box(page).press("Home");
    await page.getByRole("listbox").press("End");
    for (const _ of NOISE) await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Enter");
    await becomes(() => titles(page), listed);
  }
});

test("Reopen all opens a sitting as one group of tabs, and it can be copied as context", async (t) => {
  const tab = await open(t, "app.html");
  const reopened = [[HULLS.url, ROLL.url, ADVICE.url]];
  await kayaks(tab).getByText("Reopen all").click();
  await becomes(groups, reopened);
  await closeGroups();

  await tab.getByRole("listbox").press("End");
  await tab.keyboard.press("ArrowUp");
  await tab.keyboard.press("ControlOrMeta+k");
  await tab.getByRole("menuitem", { name: "This sitting" }).press("ArrowRight");
  await enterOn(tab.getByRole("menuitem", { name: "Reopen all" }));
  await becomes(groups, reopened);
  await closeGroups();

  await kayaks(tab).getByText("Copy as context").click();
  const text = tab.getByRole("dialog").locator("pre");
  await text.getByText(ROLL.url).waitFor();
  assert.doesNotMatch(await text.textContent(), /Inbox|poem/);
});

test("a chat and its pages list each other, and Back returns to the place left", async (t) => {
  const tab = await open(t, "app.html");
  await row(tab, HULLS.title)
    .first()
    .click({ modifiers: ["ControlOrMeta"] });
  const [reader, list] = [tab.locator(".reader"), (name) => tab.getByRole("region", { name })];
  await list("Around the same time")
    .getByRole("link", { name: /2:20\sPM/ })
    .waitFor();
  await audit(tab, "related items");
  await reader.evaluate((part) => part.scrollTo(0, 700));
  await list("Mentioned in").getByText(ADVICE.title).click();
  await list("Linked from this chat").getByText(HULLS.title).waitFor();
  assert.deepEqual(await list("Around the same time").locator("bdi").allTextContents(), [
    ROLL.title,
    HULLS.title,
  ]);

  await button(tab, "Back").click();
  await becomes(() => scrollOf(reader), 700);
  await list("Mentioned in").getByRole("link").press("Enter");
  await list("Linked from this chat").waitFor();
  await tab.goBack();
  await becomes(() => scrollOf(reader), 700);
  await tab.setViewportSize({ width: 360, height: 720 });
  await list("Around the same time").scrollIntoViewIfNeeded();
  await audit(tab, "related items at 360 px");
  await reader.press("Escape");
  await kayaks(tab).waitFor();
});

test("the popup and the panel say when the page was read, and what is related", async (t) => {
  const page = await open(t, HULLS.url);
  const { popup } = await popupOver(retrace, t, page);
  const summary = popup.getByRole("button", { name: /^Read before/ });
  await summary.waitFor();
  await audit(popup, "read before in the popup, closed");
  await summary.press("Enter");
  await popup.getByRole("button", { name: `${ADVICE.title} Links here` }).waitFor();
  await audit(popup, "read before in the popup");
  const opened = await openedBy(retrace, () => popup.getByRole("button", { name: /9:05/ }).click());
  assert.match(opened, /app\.html#search/);

  const panel = await open(t, "panel.html");
  await page.bringToFront();
  const known = panel.getByRole("region", { name: "From your archive" });
  await known.getByRole("button", { name: /9:05/ }).click();
  await selected(kayaks(panel)).getByText(HULLS.title).waitFor();
  await audit(panel, "read before in the panel");
  retrace.sites.serve("https://unseen.example/", "<title>Zithers</title>");
  await page.goto("https://unseen.example/");
  await known.waitFor({ state: "detached" });
});

test("any item can be shown in its sitting, and the timeline keeps its place", async (t) => {
  await retrace.request("add", { items: NEWER });
  for (const address of ["panel.html", "app.html"]) {
    const page = await open(t, address);
    await search(page, "inbox");
    if (address === "app.html") await row(page, "Inbox").click({ button: "right" });
    else await box(page).press("ControlOrMeta+k");
    await enterOn(page.getByRole("menuitem", { name: "Show in its sitting" }));
    await selected(kayaks(page)).getByText("Inbox").waitFor();
    const isInView = (title) => title.getBoundingClientRect().bottom < innerHeight - 38;
    await until(() => selected(page).evaluate(isInView), "the row to be in view");
  }

  const tab = await open(t, "app.html");
  const list = tab.getByRole("listbox");
  await row(tab, "Filler 129").waitFor();
  await list.evaluate((part) => part.scrollTo(0, 3700));
  for (const back of [() => button(tab, "Back").click(), () => tab.goBack()]) {
    await row(tab, "Filler 25").click({ modifiers: ["ControlOrMeta"] });
    await tab.locator(".reader").waitFor();
    await back();
    await selected(tab).getByText("Filler 25").waitFor();
    await becomes(() => scrollOf(list), 3700);
  }
});

test("a large sitting is listed before it is reopened", async (t) => {
  const tab = await open(t, "app.html");
  await tab.getByText("Reopen all").first().click();
  await button(tab, "Open 130 tabs").waitFor();
  await audit(tab, "choosing what to reopen");
  assert.deepEqual(await groups(), []);
});

test("the chart has dates, and a panel left open past midnight renames its days", async (t) => {
  const panel = await open(t, "panel.html");
  await panel.clock.install();
  await panel.reload();
  const heading = panel.locator(".pinned-day");
  await heading.getByText("Yesterday").waitFor();
  assert.match(
    (await panel.locator(".activity-dates").innerText()).trim(),
    /^\w{3} \d.*Yesterday$/s,
  );
  await audit(panel, "the chart in the panel");
  await panel.clock.fastForward(DAY);
  await heading
    .getByText(new Date(NEWER[0].time).toLocaleDateString("en-US", { weekday: "long" }))
    .waitFor();
  await panel.clock.setSystemTime(Date.now());
});

test("Never keep this forgets and adds a rule, and Undo takes back both", async (t) => {
  const ownRules = async () =>
    (await retrace.request("rules")).filter(({ group }) => !group).map(({ pattern }) => pattern);
  const panel = await open(t, "panel.html");
  await search(panel, '"learning to roll"');
  await row(panel, ROLL.title).click({ button: "right" });
  await choose(panel, "Never keep this…");
  await panel.getByText("Adds a site rule for rescue.example/roll").waitFor();
  await audit(panel, "never keep this");
  await button(panel, "Forget").click();
  await panel.getByText("Forgot 1 item").waitFor();
  assert.deepEqual(await ownRules(), ["rescue.example/roll"]);
  assert.equal((await retrace.request("add", { items: [ROLL] })).added, 0);
  await panel.getByRole("button", { name: "Undo" }).click();
  await becomes(ownRules, []);
  assert.ok(await idOf(ROLL));

  // For its whole site, the rest of that site is offered next.
  await search(panel, '"Selfassessmentdeadlines 1"');
  await box(panel).press("ControlOrMeta+k");
  await enterOn(panel.getByRole("menuitem", { name: "Never keep this…" }));
  await panel.getByRole("radio", { name: "This page" }).press("ArrowRight");
  await enterOn(button(panel, "Forget"));
  await enterOn(button(panel, "Forget 1 item"));
  await becomes(() => Promise.all(LONG.map(idOf)), [undefined, undefined]);

  const tab = await open(t, "app.html#search?q=poem");
  await row(tab, ALONE.title).click({ button: "right" });
  await tab.getByRole("menuitem", { name: /^Forget.*site/ }).click();
  await tab.getByLabel("Never keep this again").check();
  await button(tab, "Forget 1 item").click();
  await becomes(ownRules, ["a-rather-long-name.revenue.example", "verse.example"]);

  await tab.goto(retrace.url("app.html#search"));
  await tab.locator(".filter-bar > button").last().click();
  await tab.getByRole("menuitem", { name: /Forget what is listed/ }).click();
  await tab.getByLabel("Never keep this again").check();
  const submit = tab.getByRole("button", { name: /^Forget \d+ items/ });
  await tab.getByRole("group").getByLabel("filler.example").waitFor();
  assert.ok(await submit.isDisabled(), "of many sites, none is kept out unasked");
  await audit(tab, "never keep, of many sites");
});

test("forgetting from the Trash can keep a page out too", async (t) => {
  const { id } = await retrace.request("createProject", { name: "Boats" });
  await retrace.request("placeItems", {
    ids: [await idOf(ROLL)],
    project: id,
    copy: false,
    from: null,
  });
  await retrace.request("deleteProject", { id, moveTo: null });
  const tab = await openUpset(retrace, "app.html#trash", { held: ["patternsFor"] });
  t.after(() => tab.close());
  await tab
    .getByRole("button", { name: /^(Forget|Empty)/ })
    .first()
    .click();
  await tab.getByLabel("Never keep this again").press("Space");
  const submit = button(tab.getByRole("dialog"), "Forget 1 item");
  assert.ok(await submit.isDisabled(), "nothing is forgotten before its rule is shown");
  await tab.evaluate(() => setTimeout(() => globalThis.held.pop(), 200));
  await enterOn(submit);
  await tab.getByText("Forgot 1 item").waitFor();
  assert.equal((await retrace.request("add", { items: [ROLL] })).added, 0);
});
