// An archive to ask about, and the steps that the tests of Ask and of the providers share.

import { afterEach } from "node:test";
import { BASES, KEY, mockProviders } from "./assist-providers.mjs";
import { launch } from "./browser.mjs";

const [MINUTE, DAY] = [60_000, 86_400_000];
const yesterdayNoon = new Date().setHours(-12, 0, 0, 0);

export const KELP = {
  url: "https://shore.example/kelp",
  title: "Kelp forests under the sea",
  text: "Divers love these places. Giant kelp grows up to 60 centimetres a day in cold water.",
  time: yesterdayNoon,
};
export const OTTERS = {
  url: "https://shore.example/otters",
  title: "Otters, the keepers of kelp",
  text: "Sea otters protect kelp by eating the urchins that would graze it bare.",
  time: yesterdayNoon + 10 * MINUTE,
};
export const STARTER = {
  url: "https://oven.example/starter",
  title: "Keeping a sourdough starter",
  text: "Feed the starter equal weights of flour and water every twelve hours.",
  time: yesterdayNoon - 40 * DAY,
};
export const VISIT = {
  url: "https://mill.example/rye",
  title: "Stoneground rye, by the sack",
  time: yesterdayNoon - 180 * MINUTE,
};
/** Saved before its site was blocked. */
export const PRIVATE = {
  url: "https://diary.example/dive",
  title: "My kelp diary",
  text: "I measured how fast the giant kelp grows at my secret cove.",
  time: yesterdayNoon + 20 * MINUTE,
};

export const ABOUT_KELP = "How fast does giant kelp grow?";

export async function launchWithArchive(meanings) {
  const retrace = await launch();
  const mocks = mockProviders(retrace, meanings);
  const items = [KELP, OTTERS, STARTER, VISIT, PRIVATE];
  for (const { url, text } of items) retrace.sites.serve(url, `<p>${text}</p>`);
  await retrace.onboard();
  await retrace.request("add", { items });
  await retrace.request("setRule", { pattern: "diary.example", level: "nothing" });
  await retrace.settled();

  const set = (assist) => retrace.request("configure", { settings: { assist } });
  afterEach(async () => {
    for (const page of retrace.context.pages()) if (page !== retrace.control) await page.close();
    await set({});
    await retrace.request("clearChatLog", { project: 0 });
    mocks.take();
  });
  async function turnOn(provider, model = "a-model") {
    const server = provider === "compatible" ? BASES.compatible : "";
    if (!server) await retrace.request("saveKey", { server: BASES[provider], key: KEY });
    await set({ chat: { provider, model, server } });
  }
  return { retrace, mocks, set, turnOn };
}

export async function openAsk(retrace, address) {
  const page = await retrace.open(address);
  await page.getByRole("radio", { name: "Ask" }).check({ force: true });
  await page.locator(".ask-log :is(.empty-state, .exchange)").first().waitFor();
  return page;
}

/** Types a question, and gives its place in the log. */
export async function ask(page, question) {
  const exchange = page.locator(".exchange").nth(await page.locator(".exchange").count());
  await page.getByLabel("Question", { exact: true }).fill(question);
  await page.keyboard.press("Enter");
  await exchange.waitFor();
  return exchange;
}

export async function ended(exchange) {
  await exchange.and(exchange.page().locator('[aria-busy="false"]')).waitFor();
  return exchange;
}

export const sourceTitles = (place) => place.locator(".source-title").allTextContents();
