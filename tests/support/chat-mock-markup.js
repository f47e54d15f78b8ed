// Each layout's markup, with the labels and controls that surround a message on the real site.
// A turn is {id, role, html, number, streaming}; a row is one turn, or with `pairs` an exchange.

const editor = (attributes) => `<div ${attributes} contenteditable="true" role="textbox"></div>`;
const said = ({ role }, name) => (role === "user" ? "You said:" : `${name} said:`);
const COPY = "<button>Copy</button>";

const chatgptUnit = (turn, chatId) => `
  <div data-chatgpt-search-unit-key="fallback-turn-0:0:${turn.role}"
    data-chatgpt-search-message-ids="tool-call ${turn.id}">
    <h4 data-conversation-role="${turn.role}">${said(turn, "ChatGPT")}</h4>
    <div data-content-search-unit-key="fallback-turn-0:0:${turn.role}">${
      turn.role === "user"
        ? `<div data-user-message-bubble><div class="whitespace-pre-wrap">${turn.html}</div></div>`
        : `<div data-chatgpt-selection-conversation-id="${chatId}">
            <div data-markdown-text-style="assistant-message">${turn.html}</div></div>`
    }</div><div class="turn-action-controls">${COPY}</div></div>`;

const claudePrompt = (turn) =>
  `<div data-testid="user-message"><p class="whitespace-pre-wrap">${turn.html}</p></div>`;
const claudeLabel = (turn) => `<h2 class="sr-only" data-find-omitted>${said(turn, "Claude")}</h2>`;

export const MARKUP = {
  chatgpt: {
    pairs: true,
    reversed: true,
    shell: `<div data-app-shell-active-page="false"><div data-turn-key="old">
        ${chatgptUnit({ role: "assistant", id: "old", html: "Hidden earlier chat" }, "old")}</div></div>
      <div data-scroller data-app-action-timeline-scroll><div data-list></div></div>
      ${editor('id="prompt-textarea"')}`,
    row: (turns, chat) => `<div data-turn-key="${turns[0].id}"><div role="separator">Today</div>
      <div data-talvt-turn-state="${turns.at(-1).streaming ? "in_progress" : "complete"}">
      ${turns.map((turn) => chatgptUnit(turn, chat.id)).join("")}</div></div>`,
  },
  chatgptSignedOut: {
    chatAttribute: "data-conversation-id",
    shell: `<section data-scroller><ol data-list data-conversation-transcript></ol></section>
      <form><textarea></textarea></form>`,
    row: ([turn]) => `<li id="${turn.id}" data-message-role="${turn.role}"
      ${turn.streaming ? "" : "data-message-complete"}><h4>${said(turn, "ChatGPT")}</h4>${
        turn.role === "user"
          ? `<button><p data-user-message-copy>${turn.html}</p></button>`
          : `<div data-assistant-markdown>${turn.html}</div>`
      }${COPY}</li>`,
  },
  chatgptPrevious: {
    shell: `<div data-scroller><div data-list></div></div>${editor('id="prompt-textarea"')}`,
    row: ([turn]) => `<section data-testid="conversation-turn-${turn.number + 1}">
      <h4 class="sr-only">${said(turn, "ChatGPT")}</h4>
      <div data-message-author-role="${turn.role}" data-message-id="${turn.id}">
      <div class="${turn.role === "user" ? "whitespace-pre-wrap" : "markdown"}">${turn.html}</div></div>
      ${turn.streaming ? '<button data-testid="stop-button">Stop</button>' : COPY}</section>`,
  },
  claude: {
    chatAttribute: "data-conv-id",
    shell: `<div data-scroller data-autoscroll-container="true"><div data-list role="feed"></div></div>
      ${editor('data-testid="chat-input"')}`,
    row: ([turn]) =>
      `<div data-testid="transcript-row" data-index="${turn.number}">${
        turn.role === "user"
          ? `${claudeLabel(turn)}<div data-cds="UserMessage" data-turn-key="${turn.id}">${claudePrompt(turn)}</div>`
          : `<div data-testid="assistant-message" data-turn-key="${turn.id}"
            data-is-streaming="${turn.streaming}">${claudeLabel(turn)}
            <div data-cds="TurnStatus">Pondering</div><div data-perf-reply-text>${turn.html}</div>
            <div data-cds="MessageActions">${COPY}</div></div>`
      }</div>`,
  },
  claudePrevious: {
    shell: `<div data-scroller data-autoscroll-container="true"><div data-list></div></div>
      ${editor('class="ProseMirror"')}<aside class="font-claude-response">Artifact panel</aside>`,
    row: ([turn]) =>
      `<div data-rs-index="${turn.number}"><div data-test-render-count="1">${
        turn.role === "user"
          ? claudeLabel(turn) + claudePrompt(turn)
          : `<div data-is-streaming="${turn.streaming}">${claudeLabel(turn)}<div class="font-claude-response">
            <div data-timeline-text><div class="standard-markdown">Pondering</div></div>
            <div class="standard-markdown">${turn.html}</div></div></div>`
      }</div></div>`,
  },
  gemini: {
    pairs: true,
    keepsRows: true,
    shell: `<chat-window><div data-scroller data-test-id="chat-history-container"><div data-list></div></div>
      ${editor('class="ql-editor"')}</chat-window>`,
    row: ([
      prompt,
      reply,
    ]) => `<div class="conversation-container" ${reply?.streaming ? "" : `id="${prompt.id}"`}>
      <user-query><div class="query-text"><span class="cdk-visually-hidden">You said</span>${prompt.html
        .split("\n")
        .map((line) => `<p class="query-text-line"> ${line} </p>`)
        .join("")}</div></user-query>${
        reply
          ? `<model-response><model-thoughts>Pondering</model-thoughts><message-content>
              <div class="markdown" aria-busy="${reply.streaming}">${reply.html}</div></message-content>
              <div class="response-footer ${reply.streaming ? "" : "complete"}"></div></model-response>`
          : ""
      }</div>`,
  },
};
