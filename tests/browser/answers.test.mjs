// What Ask quotes with the real models, a chat's excerpt, `context`, and the browser's own model.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, ended, openAsk } from "../support/assist.mjs";
import { launch } from "../support/browser.mjs";
import { audit, button, search } from "../support/library.mjs";

const DAY = 86_400_000;
const lastWednesday =
  new Date().setHours(12, 0, 0, 0) - (((new Date().getDay() + 6) % 7) + 5) * DAY;
const CODE = 'for f in *.heic; do\n    magick "$f" "$(basename "$f" .heic).jpg"\ndone';

const chat = (id, title, ...texts) => ({
  url: `https://claude.ai/chat/${id}`,
  title,
  time: lastWednesday,
  turns: texts.map((text, at) => ({ role: at % 2 ? "assistant" : "user", text })),
});
const page = (path, title, ...paragraphs) => ({
  url: `https://paper.example/${path}`,
  title,
  time: lastWednesday,
  text: paragraphs.join("\n\n"),
});
const ITEMS = [
  chat(
    "pizza",
    "Pizza night",
    "Give me a recipe for Neapolitan pizza dough.",
    "What a tasty plan! Here is what you need:\n\n- 1 kg of 00 flour\n- 620 ml of water\n- 28 g of salt\n- 2 g of yeast\n\n" +
      "Dissolve the salt in the water, work in the flour and the yeast, and knead until smooth. ".repeat(
        8,
      ) +
      "\n\nI hope this helps!",
  ),
  chat(
    "bag",
    "Carrying a camera",
    "I need a camera bag for day hikes. Any ideas?",
    "Camera bag shopping! Exciting times! The Larkspur Sling is light, and the Tern 20 holds more lenses.",
    "Weight matters most to me, so I'm going with the Larkspur Sling.",
    "A fine camera bag. Enjoy your hikes!",
  ),
  chat(
    "photos",
    "Converting phone photos",
    "How do I turn a folder of HEIC photos into JPEGs?",
    `Sure! Run this in the folder:\n\n\`\`\`bash\n${CODE}\n\`\`\`\n\nLet me know if it fails.`,
  ),
  chat(
    "jam",
    "Pear jam",
    "How do I make pear jam?",
    "Simmer the pears with honey and lemon juice for 40 minutes. Sealed jars keep for a year.",
  ),
  page(
    "cat",
    "Missing cat turns up after two months",
    "A missing cat has been reunited with her owners. Pickle vanished from a campsite in June, and the family travelled home without her after searching for days.",
    "Nobody knows how the missing cat managed to travel so far. Vets think that she may have hidden in a lorry. She was found 430 miles away, outside a bakery in Inverness.",
    "A microchip led the shelter to her owners, who drove up the next morning. She is thin but well.",
  ),
  page("rents", "Rents rise in New York", "Tenants pay a tenth more than a year ago."),
  page("subway", "Riding the New York subway at night", "Trains run every twenty minutes."),
  page("van", "All-new electric van unveiled", "It carries a tonne for 200 miles."),
];

const retrace = await launch();
await retrace.onboard();
await retrace.request("add", { items: ITEMS });
await retrace.settled();

for (const [question, wanted, unwanted] of [
  ["What is the recipe for Neapolitan pizza dough?", /^Claude: .*620 ml/s, /Give me|hope|tasty/],
  ["Which camera bag did I decide on?", /^You: .*going with the Larkspur/, /Exciting|Enjoy/],
  ["How far did the missing cat travel?", /430 miles/, /microchip/],
]) {
  test(`“${question}” gets the sentence that answers it`, async () => {
    const { answer } = await retrace.request("ask", { question });
    assert.match(answer, wanted);
    assert.doesNotMatch(answer, unwanted);
  });
}

test("on the screen, code is code, a new subject is noticed, and a week has topics", async (t) => {
  await retrace.request("clearChatLog", { project: 0 });
  const panel = await openAsk(retrace, "panel.html");
  t.after(() => panel.close());
  const said = async (question) => ended(await ask(panel, question));
  const listing = await said("How do I convert HEIC photos?");
  assert.equal(await listing.locator("blockquote pre").textContent(), CODE);
  assert.doesNotMatch(await listing.textContent(), /Sure|Let me know/);
  await audit(panel, "ask with code");

  await said("How do I make pear jam?");
  await (await said("How long does it keep?")).getByText("keep for a year").waitFor();
  await (await said("What time is it in Peru?")).getByText("nothing on this").waitFor();
  for (const question of [
    "What was I working on last week?",
    "Was habe ich letzte Woche gelesen?",
  ]) {
    const week = await said(question);
    assert.deepEqual(await week.locator("strong").first().textContent(), "New York (2)");
    assert.equal(await week.getByRole("link").count(), ITEMS.length);
  }
  await audit(panel, "ask about a week");
});

test("a chat's hit shows the prompt and the reply, each with its speaker", async (t) => {
  const popup = await retrace.open("popup.html");
  t.after(() => popup.close());
  await search(popup, "recipe pizza dough");
  const lines = popup.locator(".row").first().locator(".row-turn");
  await lines.last().waitFor();
  const [prompt, reply] = await lines.allTextContents();
  assert.equal(prompt, "You: Give me a recipe for Neapolitan pizza dough.");
  assert.match(reply, /^Claude: Here is what you need: 1 kg/);
  await audit(popup, "chat excerpt");
});

test("context gives what a description finds, with its title, address, date and code", async () => {
  const query = "changing the format of iPhone pictures";
  const { markdown } = await retrace.request("context", { query, maxChars: 400 });
  assert.match(
    markdown,
    /^## Converting phone photos\n<https:\/\/claude.ai\/chat\/photos> · \d{4}-/,
  );
  assert.ok(markdown.includes(`\`\`\`bash\n${CODE}\n\`\`\``) && markdown.length <= 400, markdown);
});

/** Chromium has no model here. This one notes each session in `sessions`. */
function provideModel(state) {
  globalThis.sessions = [];
  globalThis.LanguageModel = {
    async availability() {
      this.wasAsked = true;
      return state;
    },
    async create({ initialPrompts }) {
      const session = { initialPrompts };
      globalThis.sessions.push(session);
      return {
        promptStreaming(input) {
          session.input = input;
          return new Blob(["For a year [1]."]).stream().pipeThrough(new TextDecoderStream());
        },
        destroy: () => Object.assign(session, { ended: true }),
      };
    },
  };
}

test("the browser's own model is offered and used only if it is there already", async (t) => {
  const settings = await retrace.open("app.html#settings/providers");
  t.after(() => settings.close());
  const providers = settings.getByRole("combobox", { name: "Provider" });
  const setUp = async (state) => {
    await settings.evaluate(provideModel, state);
    await retrace.inEngine(`(${provideModel})("${state}")`);
    await button(settings.locator(".setting-row").first(), "Set up").click();
    await settings.waitForFunction(() => globalThis.LanguageModel.wasAsked);
  };
  await setUp("downloadable");
  assert.doesNotMatch(await providers.textContent(), /Built-in/);
  await settings.keyboard.press("Escape");
  await setUp("available");
  await providers.selectOption({ label: "Built-in model" });
  await audit(settings, "built-in model");
  await button(settings, "Turn on").click();
  await settings.getByText("built-in model. Nothing leaves this device").waitFor();

  const question = "How long does pear jam keep?";
  const sessions = async () => JSON.parse(await retrace.inEngine("JSON.stringify(sessions)"));
  assert.equal((await retrace.request("ask", { question })).answer, "For a year [1].");
  const [{ initialPrompts, input, ended: isEnded }] = await sessions();
  assert.deepEqual([initialPrompts[0].role, isEnded], ["system", true]);
  assert.match(input, /Sealed jars.*Question: How long/s);

  // The browser deletes its model when the disk fills up.
  await retrace.inEngine(`(${provideModel})("downloadable")`);
  const { answer, problem } = await retrace.request("ask", { question });
  assert.match(problem.message, /does not download it/);
  assert.deepEqual([/keep for a year/.test(answer), await sessions()], [true, []]);
});
