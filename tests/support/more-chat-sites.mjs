// The optional chat sites' markup, with the labels, reasoning and controls around each message.

export const UUID = "5d0c7a52-91be-4c3f-8a16-2f7e0b9d4c68";
const CODE = '<pre><code class="language-sh">brew tea</code></pre>';
const NOISE = `Pondering ${"the matter at some length, ".repeat(9)}`;
const editor = (attributes) => `<div ${attributes} contenteditable="true" role="textbox"></div>`;

/** `exchange(prompt, reply, n)` draws a prompt, and a reply that ends in a listing. */
export const MORE_SITES = {
  aistudio: {
    url: "https://aistudio.google.com/prompts/1AbC_tea",
    title: "Tea | Google AI Studio",
    box: "<footer><ms-prompt-box><textarea></textarea></ms-prompt-box></footer>",
    exchange: (prompt, reply) =>
      [
        ["user", prompt],
        ["model", `<ms-thought-chunk>${NOISE}</ms-thought-chunk>`],
        ["model", `<p>${reply}</p><ms-code-block>${CODE}</ms-code-block>`],
      ]
        .map(
          ([role, html]) => `<ms-chat-turn><div class="chat-turn-container ${role}">
            <div class="actions-container">more_vert</div>
            <div class="turn-content"><div class="author-label">Label</div>${html}</div></div></ms-chat-turn>`,
        )
        .join(""),
  },
  copilot: {
    url: "https://copilot.microsoft.com/chats/tea1",
    title: "Microsoft Copilot: Your AI companion",
    isUntitled: true,
    box: '<textarea id="userInput"></textarea>',
    exchange: (prompt, reply) => `
      <div role="article"><h5 class="sr-only">You said</h5><div data-content="user-message">${prompt}</div></div>
      <div role="article" data-content="ai-message"><h6 class="sr-only">Copilot said</h6>
        <div class="group/ai-message-item"><p><span role="button" data-url="https://tea.test">${reply}</span></p>
          <div class="rounded-xl"><div>sh</div><div><pre><code>brew tea</code></pre></div></div></div>
        <div data-testid="message-item-reactions">Like</div></div>`,
  },
  deepseek: {
    url: `https://chat.deepseek.com/a/chat/s/${UUID}`,
    title: "Tea - DeepSeek",
    box: "<textarea></textarea>",
    exchange: (prompt, reply, n) => `
      <div data-virtual-list-item-key="${2 * n + 1}"><div class="ds-message"><div>${prompt}</div></div></div>
      <div data-virtual-list-item-key="${2 * n + 2}"><div class="ds-message"><span>Thought for 2 s</span>
        <div class="ds-think-content"><div class="ds-markdown">${NOISE}</div></div>
        <div class="ds-markdown"><p>${reply}</p>
          <div class="md-code-block"><div>sh<button>Copy</button></div><pre>brew tea</pre></div></div></div></div>`,
  },
  grok: {
    url: `https://grok.com/c/${UUID}`,
    title: "Tea - Grok",
    box: `<form>${editor('class="tiptap ProseMirror"')}</form>`,
    exchange: (prompt, reply, n) => `
      <div id="response-p${n}"><div data-testid="user-message"><div class="response-content-markdown">${prompt}</div></div></div>
      <div id="response-r${n}"><div data-testid="assistant-message"><div class="thinking-container">${NOISE}</div>
        <div class="response-content-markdown"><p>${reply}</p><div data-testid="code-block">${CODE}</div></div></div>
        <div class="action-buttons">1.2 s</div></div>`,
  },
  kimi: {
    url: "https://www.kimi.com/chat/d1tea",
    title: "Tea - Kimi",
    box: editor('class="chat-input-editor"'),
    exchange: (prompt, reply) => `
      <div class="chat-content-item-user"><div class="user-content">${prompt}</div><div>Edit</div></div>
      <div class="chat-content-item-assistant">
        <div class="toolcall-container thinking-container"><div class="markdown-container">${NOISE}</div></div>
        <div class="markdown-container"><div class="paragraph">${reply}</div><div class="segment-code">${CODE}</div></div></div>`,
  },
  mistral: {
    url: `https://chat.mistral.ai/chat/${UUID}`,
    title: "Tea - Le Chat",
    box: editor('class="ProseMirror"'),
    exchange: (prompt, reply, n) => `
      <div data-message-author-role="user" data-message-id="p${n}"><div class="select-text">${prompt}</div><span>9:41</span></div>
      <div data-message-author-role="assistant" data-message-id="r${n}"><div data-message-part-type="reasoning">${NOISE}</div>
        <div data-message-part-type="answer"><p>${reply}</p>${CODE}</div><span>9:41</span></div>`,
  },
  openwebui: {
    url: `http://nas.test:3000/c/${UUID}`,
    title: "Tea / Open WebUI",
    isDated: true,
    box: `<div id="message-input-container">${editor('id="chat-input"')}</div>`,
    exchange: (prompt, reply, n) => `
      <div id="message-p${n}"><div class="chat-user"><p>${prompt}</p>
        <div><time datetime="2026-03-0${n + 1}T09:41:00Z">Mar 1, 9:41 AM</time><button>Edit</button></div></div></div>
      <div id="message-r${n}"><span>llama</span><div class="chat-assistant"><div id="response-content-container"><p>${reply}</p>
        <div><div>sh</div><div class="language-sh"><div class="cm-editor"><div class="cm-content" contenteditable="true">
          <div class="cm-line">brew tea</div></div></div></div></div></div></div></div>`,
  },
  perplexity: {
    url: `https://www.perplexity.ai/session/${UUID}`,
    title: "Tea",
    box: editor('id="ask-input"'),
    exchange: (prompt, reply) => `
      <h1 class="group/query"><span class="select-text">${prompt}</span></h1><div>Sources: ${NOISE}</div>
      <div id="markdown-content-0"></div><div class="prose inline"><p>${reply}<span class="citation">tea.test</span></p></div>
      <div class="prose inline">${CODE}</div><div>Related: ${NOISE}${"<br>".repeat(15)}</div>`,
  },
  qwen: {
    url: `https://chat.qwen.ai/c/${UUID}`,
    title: "Qwen Chat",
    isUntitled: true,
    box: '<textarea class="message-input-textarea"></textarea>',
    exchange: (prompt, reply) => `
      <div class="qwen-chat-message-user"><div class="user-message-content">${prompt}</div></div>
      <div class="qwen-chat-message-assistant">
        <div class="qwen-chat-thinking-status-card"><div class="qwen-markdown">${NOISE}</div></div>
        <div class="qwen-markdown"><div>${reply}</div><pre class="qwen-markdown-code"><div>sh</div><div class="line-numbers">1</div><div
          class="view-lines"><div class="view-line">brew&nbsp;tea</div></div></pre></div></div>`,
  },
};
