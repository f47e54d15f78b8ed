// Qwen's markup.

import { type Markup, titledBy } from "../site.ts";

export const markup: Markup = {
  titleNoise: titledBy("Qwen( Chat| Studio)?"),
  promptBox: ["textarea.message-input-textarea", "textarea"],
  strip: `.qwen-chat-thinking-tool-status-card-wraper, .qwen-chat-thinking-status-card,
    .response-message-footer, .qwen-markdown-code-header-actions`,
  codeBlock: ".qwen-markdown-code",
  layouts: [
    {
      name: "since 2026-08",
      row: ".qwen-chat-message-user, .qwen-chat-message-assistant",
      user: { message: ".qwen-chat-message-user", body: [".user-message-content"] },
      assistant: { message: ".qwen-chat-message-assistant", body: [".qwen-markdown"] },
      id: [],
      pageBusy: ".stop-button",
    },
  ],
};
