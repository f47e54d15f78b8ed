// An invented archive for the tests of the popup, the panel and the tab.

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const now = Date.now();

const page = (url, title, ago, ...paragraphs) => ({
  url,
  title,
  time: now - ago,
  text: paragraphs.join("\n\n"),
});

const chat = (url, title, ago, ...texts) => ({
  url,
  title,
  time: now - ago,
  turns: texts.map((text, at) => ({ role: at % 2 ? "assistant" : "user", text })),
});

export const FIG = page(
  "https://windowsill.example/guides/repotting",
  "Repotting a fiddle-leaf fig",
  60_000,
  "Yellow leaves that drop from the bottom usually mean the roots are sitting in water. Slide the plant out, trim anything soft and brown, and move it to a pot with drainage holes.",
  "Use a gritty mix, and wait until the top few centimetres are dry before you water again.",
);

export const CHAT = chat(
  "https://claude.ai/chat/0b6f1c52-7a41-4c0e-9d35-51a2c8e4f7aa",
  "Retrying failed uploads",
  120_000,
  "Our uploads fail whenever the server is busy. How should the client retry?",
  "Wait longer after each failure, and add **jitter** so that clients do not return together:\n\n```python\nfor attempt in range(5):\n    sleep(random() * 2 ** attempt)\n```\n\n| Attempt | Longest wait |\n|---|---|\n| 1 | 1 s |\n| 5 | 16 s |",
  "What if the same file arrives twice?",
  "Send an idempotency key with each upload, so that the server can recognise a repeat.",
);

export const BREAD = page(
  "https://crumb.example/sourdough/starter",
  "Why your sourdough starter is sluggish",
  DAY + HOUR,
  "A cold kitchen slows wild yeast to a crawl. Keep the jar near 25 degrees, and feed it equal weights of flour and water twice a day until it doubles within six hours.",
);

export const TRAINS = page(
  "https://slowtravel.example/night-trains",
  "Crossing the Alps by night train",
  3 * DAY,
  "The sleeper leaves after dinner and reaches the lagoon at breakfast. Book a couchette early, because the cheap berths sell out months ahead.",
);

export const LEDGER = page(
  "https://canalhistory.example/lock-keepers",
  "A lock keeper’s year",
  40 * DAY,
  ...Array.from(
    { length: 40 },
    (_, week) =>
      `In week ${week + 1} the keeper counted the barges, greased the paddles and wrote the level of the upper pound in his book. The towpath stayed quiet until the evening.`,
  ),
  "At the end of the year a kingfisher nested under the gantry, and the gates were left alone until it had flown.",
);

export const SAMPLES = [
  FIG,
  CHAT,
  BREAD,
  TRAINS,
  LEDGER,
  page(
    "https://typefoundry.example/notes/line-length",
    "How long should a line of text be?",
    2 * DAY,
    "Readers lose their place when a line runs past about seventy characters. Narrow the column before you shrink the type.",
  ),
  page(
    "https://nightsky.example/eclipses",
    "Why the moon turns red in an eclipse",
    5 * DAY,
    "The atmosphere bends a little sunlight into the shadow of the Earth and scatters away the blue, so the moon is lit by every sunset at once.",
  ),
  page(
    "https://windowsill.example/guides/light",
    "How much light do houseplants need?",
    12 * DAY,
    "Leaves turn yellow and drop in a dark corner. A potted plant does best within a metre of a bright window, and its roots need less water in winter.",
  ),
];

/** Titles that try a layout: long, unbreakable, right-to-left, and markup. */
export const AWKWARD = [
  page(
    `https://long.example/${"section/".repeat(30)}`,
    `Awkward ${"and very long ".repeat(30)}`.trim(),
    180_000,
    `An awkward page. ${"x".repeat(600)}`,
  ),
  page("https://unbroken.example/", "W".repeat(300), 240_000, "Another awkward page."),
  page(
    "https://rtl.example/",
    "دليل شامل لزراعة الطماطم في الشرفة خلال فصل الصيف مع نصائح للري والتسميد والحصاد",
    300_000,
    "تحتاج الطماطم إلى ست ساعات من الشمس كل يوم. awkward",
  ),
  page(
    "https://markup.example/",
    '<img src="x" alt="planted"> & <b>bold</b>',
    360_000,
    'An awkward <img src="https://markup.example/pixel" alt="planted"> page, with [a link](javascript:void(0)).',
  ),
];

/** Pages that make `items * days` timeline entries, since an item is listed on each day seen. */
export function dailyPages(items, days) {
  const noon = new Date().setHours(12, 0, 0, 0);
  return Array.from({ length: items }, (_, item) => {
    const [time, ...alsoSeen] = Array.from(
      { length: days },
      (_, day) => noon - (day + 1) * DAY - item * 1000,
    );
    const [url, title] = [`https://daily.example/${item}`, `Daily page ${item}`];
    return { url, title, text: title, time, alsoSeen };
  });
}
