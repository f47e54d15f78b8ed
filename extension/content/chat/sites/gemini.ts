// Gemini's markup.

import type { Markup } from "../site.ts";

export const markup: Markup = {
  temporaryMarker: ".is-temporary-chat",
  titleNoise: /(^|\s[-–—|·] )(Google )?Gemini$/,
  promptBox: ['.ql-editor[contenteditable="true"]'],
  strip: `.cdk-visually-hidden, model-thoughts, message-actions, sources-list, .table-footer,
    .file-preview-container`,
  codeBlock: "code-block",
  promptLine: ".query-text-line",
  layouts: [
    {
      name: "since 2025-06",
      row: ".conversation-container",
      pairs: true,
      scroller: '[data-test-id="chat-history-container"]',
      rowsPerLoad: 10,
      user: { message: "user-query", body: [".query-text", "user-query-content"] },
      assistant: { message: "model-response", body: ["message-content .markdown"] },
      id: [],
      rowId: "id",
      streaming: '.markdown[aria-busy="true"]',
      finished: ".response-footer.complete",
    },
  ],
};
