// DeepSeek's markup.

import { type Markup, titledBy } from "../site.ts";

/** Nothing marks a prompt. The row's style marks a reply that has no words yet. */
const OF_REPLY = ':has(.ds-markdown, .ds-think-content), [style*="--assistant-"] *';

export const markup: Markup = {
  titleNoise: titledBy("DeepSeek"),
  promptBox: ["#chat-input", "textarea"],
  strip: ".ds-think-content, .ds-markdown-cite",
  codeBlock: ".md-code-block",
  layouts: [
    {
      name: "since 2026-05",
      row: "[data-virtual-list-item-key], .ds-message",
      user: { message: `.ds-message:not(${OF_REPLY})`, body: ["*"] },
      assistant: { message: `.ds-message:is(${OF_REPLY})`, body: [".ds-markdown"] },
      // A row's key changes once the server has its message.
      id: [],
    },
  ],
};
