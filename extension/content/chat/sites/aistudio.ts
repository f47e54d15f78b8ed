// AI Studio's markup.

import { type Markup, titledBy } from "../site.ts";

export const markup: Markup = {
  titleNoise: titledBy("(Untitled prompt . )?Google AI Studio"),
  promptBox: ["ms-prompt-box textarea", "footer textarea", "textarea"],
  strip: `ms-thought-chunk, ms-file-chunk, .author-label, .actions-container, .turn-footer,
    .material-symbols-outlined`,
  codeBlock: "ms-code-block",
  inlineCode: ".inline-code",
  layouts: [
    {
      name: "since 2026-04",
      row: "ms-chat-turn, .chat-turn-container",
      user: { message: ".chat-turn-container.user", body: [".turn-content"] },
      assistant: { message: ".chat-turn-container.model", body: [".turn-content"] },
      // Its rows get new ids at each load.
      id: [],
    },
  ],
};
