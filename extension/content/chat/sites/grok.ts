// Grok's markup.

import { type Markup, titledBy } from "../site.ts";

const ROW = '[id^="response-"]';
const BODY = [".response-content-markdown", "*"];

export const markup: Markup = {
  titleNoise: titledBy("Grok"),
  promptBox: ['.ProseMirror[contenteditable="true"]', "form textarea"],
  strip: ".thinking-container, .action-buttons, a.citation",
  codeBlock: '[data-testid="code-block"]',
  inlineCode: "span.rounded-sm.font-mono",
  layouts: [
    {
      name: "since 2026-08",
      row: ROW,
      user: { message: '[data-testid="user-message"]', body: BODY },
      assistant: { message: '[data-testid="assistant-message"]', body: BODY },
      id: [],
      rowId: "id",
    },
    {
      name: "until 2026-08",
      row: ROW,
      user: { message: `${ROW}.items-end .message-bubble`, body: BODY },
      assistant: { message: `${ROW}:not(.items-end) .message-bubble`, body: BODY },
      id: [],
      rowId: "id",
    },
  ],
};
