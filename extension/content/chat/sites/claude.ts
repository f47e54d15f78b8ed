// Claude's markup.

import type { Markup } from "../site.ts";

const PROMPT = '[data-testid="user-message"]';

export const markup: Markup = {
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
      user: { message: `[data-cds="UserMessage"], ${PROMPT}`, body: [PROMPT] },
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
      user: { message: PROMPT, body: [PROMPT] },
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
