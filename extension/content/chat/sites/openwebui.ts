// Open WebUI's markup.

import type { Markup } from "../site.ts";

export const markup: Markup = {
  titleNoise: /(^|\s[|•/] )[^|•/]*Open WebUI\)?$/,
  promptBox: ["#chat-input"],
  strip: ".status-description, .buttons",
  codeBlock: 'div:has(> [class*="language-"] .cm-editor)',
  time: "time",
  layouts: [
    {
      name: "0.6 to 0.12",
      row: '[id^="message-"]:has(.chat-user, .chat-assistant)',
      user: { message: ".chat-user", body: ["*"] },
      assistant: { message: ".chat-assistant", body: ["#response-content-container", "*"] },
      id: [],
      rowId: "id",
    },
  ],
};
