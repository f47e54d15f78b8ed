// Reads the samples through the real extension, then finds each by its description.

import { relative } from "node:path";
import { root, screenshotDir } from "../support/paths.ts";
import { Retrace } from "../support/retrace.ts";
import { say } from "../support/run.ts";
import { until } from "../support/until.ts";
import { LOAD_UNPACKED_STEPS } from "./browser.ts";
import { SAMPLE_CHAT, SAMPLE_PAGES, type Sample, serveSamples } from "./samples.ts";

const SAMPLES: Sample[] = [...SAMPLE_PAGES, SAMPLE_CHAT];
const HITS_SHOWN = 2;

async function read(retrace: Retrace, { url, title }: Sample): Promise<void> {
  const tab = await retrace.open(url);
  const isSaved = async (): Promise<unknown> => {
    const item = await retrace.request("get", { url });
    return item?.text || item?.turns;
  };
  await until(isSaved, `${url} to be saved`);
  await tab.close();
  console.log(`  saved  ${title}`);
}

async function find(retrace: Retrace, { description }: Sample): Promise<void> {
  const { hits } = await retrace.request("search", { query: description, limit: HITS_SHOWN });
  console.log(`  "${description}"`);
  for (const [index, { title, site, foundBy, weak }] of hits.entries()) {
    console.log(`    ${index + 1}. ${title} (${site}; by ${foundBy}${weak ? ", weak" : ""})`);
  }
}

async function photograph(retrace: Retrace, surface: string, query: string): Promise<void> {
  const page = await retrace.open(`${surface}.html`);
  // The popup describes the tab in front, which would otherwise be its own.
  await retrace.open(SAMPLE_CHAT.url);
  await page.reload();
  await page.locator('input[type="search"]').fill(query);
  await page.locator('[role="listbox"][aria-busy="false"]').waitFor();
  await retrace.screenshot(page, `tour-${surface}`);
}

export async function tour(): Promise<void> {
  say("Reading sample pages and a chat, served locally, in a throwaway headless browser");
  const retrace = await Retrace.launch();
  try {
    serveSamples(retrace.sites);
    await retrace.onboard({ pages: true, chats: true });
    await Promise.all(SAMPLES.map((sample) => read(retrace, sample)));
    await retrace.settled();
    say("Searching for them by description");
    for (const sample of SAMPLES) await find(retrace, sample);
    for (const surface of ["popup", "panel", "app"]) {
      await photograph(retrace, surface, (SAMPLES[0] as Sample).description);
    }
  } finally {
    await retrace.close();
  }
  say(`Saved screenshots in ${relative(root, screenshotDir)}`);
  say(`To use Retrace in your own browser:\n${LOAD_UNPACKED_STEPS}`);
}
