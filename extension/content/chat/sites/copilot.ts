// Copilot's markup.

import type { Markup } from "../site.ts";

const PROMPT = '[data-content="user-message"]';
const REPLY = '[data-content="ai-message"]';

export const markup: Markup = {
  // After its name comes a translated slogan.
  titleNoise: /^Microsoft Copilot.*|\s[-–—|·] (Microsoft )?Copilot$/,
  promptBox: ['[data-testid="composer-input"]', "#userInput", "textarea"],
  strip: '[data-testid="message-item-reactions"]',
  wordsInControl: "span[data-url]",
  codeBlock: ".rounded-xl:has(> div > pre)",
  layouts: [
    {
      name: "since 2026-03",
      row: `[role="article"], ${PROMPT}, ${REPLY}`,
      user: { message: PROMPT, body: ["*"] },
      assistant: { message: REPLY, body: ['[class~="group/ai-message-item"]', "*"] },
      id: [],
    },
  ],
};
