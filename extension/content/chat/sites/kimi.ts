// Kimi's markup.

import type { Markup } from "../site.ts";

export const markup: Markup = {
  titleNoise: /\s[-–—|·] Kimi$|^Kimi( AI.*|\s[-–—|·] .*)?$/,
  title: ".chat-header-content h2",
  promptBox: ['.chat-input-editor[contenteditable="true"]', '[contenteditable="true"]'],
  strip: ".thinking-container, .toolcall-container, .segment-avatar, .pua-ref-renderer",
  codeBlock: ".segment-code",
  layouts: [
    {
      name: "since 2026-03",
      row: ".chat-content-item-user, .chat-content-item-assistant",
      user: { message: ".chat-content-item-user", body: [".user-content"] },
      assistant: { message: ".chat-content-item-assistant", body: [".markdown-container"] },
      id: [],
      pageBusy: ".send-button-container.stop",
    },
  ],
};
