// ChatGPT's markup.

import type { Markup } from "../site.ts";

const unit = (role: string): string =>
  `[data-chatgpt-search-unit-key$=":${role}"], [data-content-search-unit-key$=":${role}"]`;

export const markup: Markup = {
  titleNoise: /\s[-–—|·] ChatGPT$|^ChatGPT(: .*)?$|^New chat$/,
  chatId: ["data-chatgpt-selection-conversation-id", "data-conversation-id"],
  inactive: '[data-app-shell-active-page="false"]',
  promptBox: ["#prompt-textarea", '[contenteditable="true"][role="textbox"]', "form textarea"],
  strip: `[data-markdown-copy="exclude"], [data-thread-find-skip], .turn-action-controls,
    [data-conversation-role], [data-message-content-controls]`,
  codeBlock: '[data-markdown-copy="code-block"]',
  inlineCode: '[data-markdown-copy="inline-code"]',
  layouts: [
    {
      name: "signed in, since 2026-09",
      row: "[data-turn-key]",
      pairs: true,
      scroller: "[data-app-action-timeline-scroll]",
      user: { message: unit("user"), body: ["[data-user-message-bubble]"] },
      assistant: {
        message: unit("assistant"),
        body: ["[data-markdown-text-style], [data-markdown-copy-content]"],
      },
      id: ["data-chatgpt-search-message-ids", "data-chatgpt-selection-message-id"],
      streaming: '[data-talvt-turn-state="in_progress"]',
      streamingSticks: true,
      finished: '[data-talvt-turn-state="complete"]',
    },
    {
      name: "signed out, since 2026-09",
      row: "[data-conversation-transcript] > [data-message-role]",
      user: { message: '[data-message-role="user"]', body: ["[data-user-message-copy]"] },
      assistant: {
        message: '[data-message-role="assistant"]',
        body: ["[data-assistant-markdown]"],
      },
      id: ["id"],
      streaming: '[data-message-role="assistant"]:not([data-message-complete])',
      streamingSticks: true,
      finished: "[data-message-complete]",
    },
    {
      name: "until 2026-09",
      row: '[data-testid^="conversation-turn-"]',
      position: { attributes: ["data-testid"], first: 1 },
      user: {
        message: '[data-message-author-role="user"]',
        body: [".whitespace-pre-wrap", ".markdown"],
      },
      assistant: { message: '[data-message-author-role="assistant"]', body: [".markdown"] },
      id: ["data-message-id"],
      mayLackIds: true,
      pageBusy: '[data-testid="stop-button"]',
    },
  ],
};
