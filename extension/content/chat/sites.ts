// The one selector table: all that Retrace knows about the chat sites' markup.
// docs/internals/development.md says how to update it.

import { CHAT_HOSTS, CHAT_ROUTES } from "../../generated/protocol.ts";
import type { Site } from "./site.ts";

const unit = (role: string): string =>
  `[data-chatgpt-search-unit-key$=":${role}"], [data-content-search-unit-key$=":${role}"]`;

const CHATGPT: Site = {
  hosts: CHAT_HOSTS.chatgpt,
  routes: CHAT_ROUTES.chatgpt,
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

const CLAUDE_PROMPT = '[data-testid="user-message"]';

const CLAUDE: Site = {
  hosts: CHAT_HOSTS.claude,
  routes: CHAT_ROUTES.claude,
  titleNoise: /(^New chat)?\s[-–—|·] Claude$|^Claude$/,
  title: '[data-testid="chat-title-split"], [data-testid="chat-title-button"]',
  chatId: ["data-conv-id"],
  promptBox: ['[data-testid="chat-input"]', '.ProseMirror[contenteditable="true"]'],
  strip: `[data-find-omitted], [data-cds="MessageActions"], [data-cds="TurnStatus"],
    [data-timeline-text], [class~="group/artifact-block"]`,
  codeBlock: '[class~="group/copy"]:has(pre)',
  time: 'time[data-cds="RelativeTime"]',
  layouts: [
    {
      name: "since 2026-10",
      row: '[data-testid="transcript-row"]',
      scroller: '[data-autoscroll-container="true"]',
      position: { attributes: ["data-index", "data-rs-index"], first: 0 },
      user: { message: `[data-cds="UserMessage"], ${CLAUDE_PROMPT}`, body: [CLAUDE_PROMPT] },
      assistant: {
        message: '[data-testid="assistant-message"], [data-cds="AssistantMessage"]',
        body: ["[data-perf-reply-text]", ".standard-markdown", '[data-cds="Prose"]'],
      },
      id: ["data-turn-key"],
      streaming: '[data-is-streaming="true"], [data-perf-row-streaming="true"]',
      finished: '[data-is-streaming="false"]',
    },
    {
      name: "until 2026-10",
      row: "[data-rs-index], [data-test-render-count]",
      position: { attributes: ["data-rs-index"], first: 0 },
      user: { message: CLAUDE_PROMPT, body: [CLAUDE_PROMPT] },
      assistant: {
        message: "[data-is-streaming]",
        body: [
          ".standard-markdown, .progressive-markdown",
          ".font-claude-response, .font-claude-message",
        ],
      },
      id: [],
      streaming: '[data-is-streaming="true"]',
      finished: '[data-is-streaming="false"]',
    },
  ],
};

const GEMINI: Site = {
  hosts: CHAT_HOSTS.gemini,
  routes: CHAT_ROUTES.gemini,
  temporaryMarker: ".is-temporary-chat",
  titleNoise: /(^|\s[-–—|·] )(Google )?Gemini$/,
  chatId: [],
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

export const SITES: Site[] = [CHATGPT, CLAUDE, GEMINI];
