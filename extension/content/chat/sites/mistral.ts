// Mistral's markup.

import { type Markup, titledBy } from "../site.ts";

const REPLY = '[data-message-author-role="assistant"]';
const ANSWER = '[data-message-part-type="answer"]';

export const markup: Markup = {
  titleNoise: titledBy("(Le Chat|Vibe|Mistral)( Mistral| AI| Chat| Vibe)*"),
  promptBox: ['.ProseMirror[contenteditable="true"]', "form textarea"],
  strip: '[data-message-part-type]:not([data-message-part-type="answer"])',
  codeBlock: "pre",
  layouts: [
    {
      name: "since 2026-05",
      row: "[data-message-author-role]",
      user: { message: '[data-message-author-role="user"]', body: [".select-text", "*"] },
      assistant: { message: `${REPLY}, ${ANSWER}`, body: [ANSWER] },
      id: ["data-message-id"],
      mayLackIds: true,
    },
  ],
};
