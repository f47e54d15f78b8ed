// Perplexity's markup.

import { type Markup, titledBy } from "../site.ts";

const PROMPT = '[class~="group/query"]';
const REPLY = '[id^="markdown-content-"], .prose.inline';

export const markup: Markup = {
  titleNoise: titledBy("Perplexity"),
  promptBox: ["#ask-input", '[contenteditable="true"][role="textbox"]', "textarea"],
  strip: ".citation, [data-pplx-citation]",
  wordsInControl: '[class~="group/query"] span[role="button"]',
  codeBlock: "pre",
  layouts: [
    {
      name: "since 2026-05",
      row: `${PROMPT}, ${REPLY}`,
      isLoose: true,
      user: { message: PROMPT, body: [".select-text", "*"] },
      assistant: { message: REPLY, body: ["*"] },
      id: [],
    },
  ],
};
