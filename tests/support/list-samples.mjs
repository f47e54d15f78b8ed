// An archive for the tests of lists: many hits, a long title, many labels, and code.

const sentences = (about, count) =>
  Array.from({ length: count }, (_, n) => `Remark ${n} on ${about} fills one more line.`).join(" ");

export const CODE =
  'def wrap(chain):\n    if chain < 2:\n        return "short"\n\n    return  chain * 2';

export const CHAIN = {
  url: "https://workshop.example/guides/drivetrain/why-a-chain-skips",
  title: "Chain skips on the smallest sprocket under load: how to tell wear from a bent hanger",
  text: [
    "Every workshop sees this fault in spring.",
    sentences("tools", 60),
    "Put the bicycle in a stand first.",
    "A stretched chain climbs the teeth of the sprocket and drops with a bang.",
    "A gauge tells you in seconds.",
    sentences("cleaning", 60),
    "The very last word is about oil.",
  ].join("\n\n"),
};

export const SCRIPT = {
  url: "https://claude.ai/chat/0b9c6d1e-52aa-4f0e-9d3c-7e41a2b8c5f6",
  title: "A script for gear ratios",
  turns: [
    { role: "user", text: "Work out the chain length for my sprocket." },
    { role: "assistant", text: `This does it for any sprocket:\n\n\`\`\`python\n${CODE}\n\`\`\`` },
  ],
};

export const WEAR = {
  url: "https://forum.example/t/worn-cassette",
  title: "When is a cassette worn out?",
  text: "Replace it when a new chain slips on the sprocket that you use most.",
};

export const LABELS = {
  room: "Bicycle maintenance",
  tags: ["read again later", "spring", "parts"],
};

/** Adds the three above, the first with a room and tags. */
export async function addListSamples(retrace) {
  await retrace.request("add", { items: [CHAIN, SCRIPT, WEAR] });
  const ids = [(await retrace.request("get", { url: CHAIN.url })).id];
  const room = await retrace.request("createRoom", { name: LABELS.room, project: 0 });
  await retrace.request("assignRoom", { ids, project: 0, room: room.id });
  await retrace.request("tagItems", { ids, add: LABELS.tags, remove: [] });
  await retrace.settled();
}

/** What is on the clipboard, as a person finds out: by pasting it. */
export async function pasted(retrace) {
  const page = await retrace.context.newPage();
  await page.setContent("<textarea></textarea>");
  await page.locator("textarea").press("ControlOrMeta+v");
  const text = await page.locator("textarea").inputValue();
  await page.close();
  return text;
}
