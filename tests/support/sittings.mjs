// An invented day of research, in sittings, and the tab groups that reopening them makes.

/** A time of the day before yesterday, which is whole at whatever hour a test runs. */
export function at(hour, minute = 0) {
  const date = new Date();
  date.setDate(date.getDate() - 2);
  return date.setHours(hour, minute, 0, 0);
}

const page = (url, title, time, text = `All about ${title}.`) => ({ url, title, time, text });

export const HULLS = page(
  "https://paddle.example/guides/hulls",
  "Choosing a sea kayak by the shape of its hull",
  at(9, 5),
  Array.from({ length: 60 }, (_, n) => `Hull ${n} tracks well in a crosswind.`).join("\n\n"),
);
export const ROLL = page("https://rescue.example/roll", "Learning to roll a kayak", at(9, 20));
export const ADVICE = {
  url: "https://claude.ai/chat/5d1c7b9e-2f40-4a6b-8c3d-7e9f0a1b2c3d",
  title: "Which kayak for a first crossing",
  time: at(9, 40),
  turns: [
    { role: "user", text: "Which boat should I take?" },
    { role: "assistant", text: `Read [this guide](${HULLS.url}?utm_source=chat) first.` },
  ],
};
export const NOISE = [
  ["https://mail.google.com/mail/u/0/", "Inbox (3)"],
  ["https://calendar.google.com/calendar/u/0/r/week", "Calendar: this week"],
  ["http://localhost:3000/dashboard", "Dev server"],
].map(([url, title], n) => ({ url, title, time: at(9, 6 + n) }));
export const LONG = [1, 2].map((n) =>
  page(
    `https://a-rather-long-name.revenue.example/${"forms/".repeat(12)}${n}`,
    `Selfassessmentdeadlines ${n} ${"and Penalties Explained At Great Length ".repeat(6)}`.trim(),
    at(14, n * 10),
  ),
);
export const ALONE = page("https://verse.example/owl", "A poem read on its own", at(18));

export const DAY_OF_RESEARCH = [HULLS, ROLL, ADVICE, ...NOISE, ...LONG, ALONE];

/** Runs in one of the extension's pages: the addresses in each group of tabs. */
export async function groupedTabs() {
  const tabs = (await chrome.tabs.query({})).filter(({ groupId }) => groupId >= 0);
  const groups = [...Map.groupBy(tabs, ({ groupId }) => groupId).values()];
  return groups.map((group) => group.map(({ url, pendingUrl }) => pendingUrl ?? url));
}
