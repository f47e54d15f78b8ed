// A YouTube video as one item, and hits that open at their second.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "../support/browser.mjs";
import { assertNowhere, browsing, captured, duringPause, tabIdOf } from "../support/capture.mjs";
import { audit, box, button, openedBy, row, search } from "../support/library.mjs";
import { declaration, PANELS, watchPage, watchUrl } from "../support/youtube.mjs";

const retrace = await launch();
const { configure, visit } = browsing(retrace);
await retrace.onboard({ pages: true });
await configure({ embeddingPaused: true });

const ABOUT = "How a stoneware load is stacked, fired and cooled in a small gas kiln.";
const BYLINE = "Kiln channel · 2026-03-01";
const FIRING = {
  id: "firing_0001",
  title: "A whole firing",
  description: `${ABOUT}\n\n0:00 Loading\n1:35 - Cooling`,
};
const URL_OF_FIRING = watchUrl(FIRING.id);
const SPOKEN = [
  ["0:02", "we put the tall pots in"],
  ["0:06", "and leave the lids apart"],
  ["1:37", "never open the damper hot"],
  ["1:01:05", "that is the whole firing"],
];
const WHOLE = [
  BYLINE,
  ABOUT,
  "Loading",
  SPOKEN[0][1],
  SPOKEN[1][1],
  "Cooling",
  SPOKEN[2][1],
  SPOKEN[3][1],
].join("\n\n");

function watch(t, video, ending = "", html = watchPage(video)) {
  retrace.sites.serve(watchUrl(video.id) + ending, html);
  return visit(t, watchUrl(video.id) + ending);
}

function openPanel(page, markup, lines) {
  const html = lines.map((line) => markup(...line)).join("");
  return page.evaluate(
    (it) => Object.assign(document.querySelector("#panels"), { innerHTML: it }),
    html,
  );
}

test("a video has its channel, folded description, chapters and transcript, and nothing else", async (t) => {
  const page = await watch(t, FIRING);
  await captured(retrace, URL_OF_FIRING, "Cooling");
  await page.evaluate(() => history.pushState(null, "", `${location.href}&t=95s`));
  await openPanel(page, PANELS.classic, SPOKEN);
  const { title, text, secondary, visits, copies } = await captured(
    retrace,
    URL_OF_FIRING,
    "damper",
  );
  assert.deepEqual(
    [title, text, secondary, visits, copies],
    [FIRING.title, WHOLE, `@glazer: A comment on ${FIRING.id}.`, 1, undefined],
  );
});

test("a later visit without the transcript keeps it", async (t) => {
  await watch(t, FIRING, "&t=6");
  const { text, copies } = await captured(retrace, URL_OF_FIRING, ({ visits }) => visits === 2);
  assert.deepEqual([text, copies], [WHOLE, undefined]);
});

test("a hit opens at its second from a list, the address bar and the reader", async (t) => {
  retrace.sites.serve("https://www.youtube.com/watch*", "<title>Player</title>");
  const opened = (act) => openedBy(retrace, act);
  const tab = await visit(t, "app.html");
  await search(tab, "cooling");
  await row(tab, FIRING.title).waitFor();
  assert.equal(await opened(() => box(tab).press("Enter")), `${URL_OF_FIRING}&t=95`);

  const enter = async (url) => {
    await new Promise((suggest) => chrome.omnibox.onInputChanged.dispatch("damper", suggest));
    chrome.omnibox.onInputEntered.dispatch(url, "newForegroundTab");
  };
  const [worker] = retrace.context.serviceWorkers();
  assert.equal(await opened(() => worker.evaluate(enter, URL_OF_FIRING)), `${URL_OF_FIRING}&t=97`);

  await search(tab, "lids");
  await row(tab, "lids").waitFor();
  await box(tab).press("ControlOrMeta+Enter");
  await tab.locator(".reader .moment").first().waitFor();
  const times = tab.locator(".reader .moment a");
  assert.deepEqual(await times.allTextContents(), ["0:00", "0:02", "1:35", "1:37", "1:01:05"]);
  assert.equal(await times.last().getAttribute("href"), `${URL_OF_FIRING}&t=3665`);
  await audit(tab, "reader with a video");
  assert.equal(await opened(() => button(tab, "Open original").click()), `${URL_OF_FIRING}&t=6`);
});

test("the next video takes nothing that is left of the last", async (t) => {
  const [last, next] = ["last", "next"].map((name) => ({
    id: `${name}_0002`,
    title: `The ${name} video`,
    description: ABOUT,
  }));
  const page = await watch(t, last);
  await openPanel(page, PANELS.modern, [["0:03", "wedging comes first"]]);
  await captured(retrace, watchUrl(last.id), "wedging");
  await page.evaluate((to) => history.pushState(null, "", to), watchUrl(next.id));
  // Forces a reading of the last video under the next one's address.
  await retrace.request("saveNow", { tabId: await tabIdOf(retrace, page) });
  await page.evaluate(
    ([id, declared]) => {
      for (const part of document.querySelectorAll("[video-id]")) part.setAttribute("video-id", id);
      document.querySelector("script").textContent = declared;
    },
    [next.id, declaration(next)],
  );
  const first = await captured(retrace, watchUrl(next.id));
  assert.deepEqual(
    [first.title, first.text, first.secondary],
    [next.title, `${BYLINE}\n\n${ABOUT}`, undefined],
  );
  await page.locator("[role=text]").evaluate((line) => line.replaceChildren("trimming comes last"));
  const { text, copies } = await captured(retrace, watchUrl(next.id), "trimming");
  assert.deepEqual([text, copies], [`${first.text}\n\ntrimming comes last`, undefined]);
  assert.doesNotMatch((await captured(retrace, watchUrl(last.id))).text, /trimming/);
});

test("the player's own captions are kept, but not an advert's, a pause's or nonsense", async (t) => {
  const video = { id: "captions_03", title: "Captions", description: ABOUT };
  const page = await watch(t, video);
  await captured(retrace, watchUrl(video.id));
  let loads = 0;
  const load = async (id, events) => {
    const [url, body] = [
      `https://www.youtube.com/api/timedtext?v=${id}&n=${++loads}`,
      JSON.stringify({ events }),
    ];
    retrace.sites.serve(url, body);
    const play = async (address) => {
      const request = new XMLHttpRequest();
      request.open("GET", address);
      request.send();
      await new Promise((copied) => document.addEventListener("retrace-captions", copied));
      return request.responseText;
    };
    assert.equal(await page.evaluate(play, url), body);
  };
  const line = (tStartMs, ...words) => ({ tStartMs, segs: words.map((utf8) => ({ utf8 })) });
  await duringPause(retrace, () => load(video.id, [line(900_000, "a paused line")]));
  await page.evaluate(
    (it) => Object.assign(document.querySelector("script"), { textContent: it }),
    declaration({ ...video, title: "Renamed" }),
  );
  await captured(retrace, watchUrl(video.id), ({ title }) => title === "Renamed");
  await load("advert_0001", [line(0, "buy trowels")]);
  await load(video.id, [
    null,
    { segs: 4 },
    line("x", "nonsense"),
    line(1e300, "nonsense"),
    line(7200, "centre", " the clay"),
    line(9000, "\n"),
  ]);
  const { text } = await captured(retrace, watchUrl(video.id), "centre");
  assert.equal(text, `${BYLINE}\n\n${ABOUT}\n\ncentre the clay`);
  const { hits } = await retrace.request("search", { query: "centre", mode: "words" });
  assert.equal(hits[0].openUrl, `${watchUrl(video.id)}&t=7`);
  for (const words of ["trowels", "paused line"]) await assertNowhere(retrace, words);
  assert.equal(retrace.sites.requests.filter(({ url }) => url.includes("timedtext")).length, loads);
});

test("a page that declares nothing is read as it is drawn", async (t) => {
  const video = { id: "drawn_00004", title: "Drawn", description: ABOUT };
  const page = await watch(t, video, "", watchPage(video).replace("ld+json", "json"));
  await captured(retrace, watchUrl(video.id), "stoneware");
  await page.evaluate((about) => {
    document.querySelector("#description-inline-expander").insertAdjacentHTML(
      "afterbegin",
      `<yt-attributed-string>${about}</yt-attributed-string><ytd-macro-markers-list-item-renderer>
      <a href="${location.href}&t=70s"><h4>Glazing</h4><div id="time">1:10</div></a></ytd-macro-markers-list-item-renderer>`,
    );
  }, ABOUT);
  const { title, text } = await captured(retrace, watchUrl(video.id), "Glazing");
  assert.deepEqual([title, text], ["Drawn", `Kiln channel\n\n${ABOUT}\n\nGlazing`]);
});
