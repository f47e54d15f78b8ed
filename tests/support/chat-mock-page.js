// The mock chat site's own script: it streams, virtualises and navigates as the real ones do.

import { MARKUP } from "./chat-mock-markup.js";

const TURN_PX = 300;
const ROWS_PER_LOAD = 10;

class MockChat {
  constructor({ layout, site, mounted, chat, renames }) {
    const markup = MARKUP[layout];
    const renamed = (html) =>
      renames.reduce((text, from) => text.replace(new RegExp(from, "g"), "$&-v2"), html);
    this.markup = {
      ...markup,
      shell: renamed(markup.shell),
      row: (...parts) => renamed(markup.row(...parts)),
      chatAttribute: markup.chatAttribute && renamed(markup.chatAttribute),
    };
    this.site = site;
    this.perRow = this.markup.pairs ? 2 : 1;
    this.mountedRows = (mounted ?? Number.POSITIVE_INFINITY) / this.perRow;
    document.body.insertAdjacentHTML("beforeend", `<main>${this.markup.shell}</main>`);
    this.scroller = document.querySelector("[data-scroller]");
    this.list = document.querySelector("[data-list]");
    Object.assign(this.scroller.style, {
      height: "600px",
      overflowY: "auto",
      overflowAnchor: "none",
    });
    if (this.markup.reversed) {
      Object.assign(this.scroller.style, { display: "flex", flexDirection: "column-reverse" });
    }
    this.scroller.addEventListener("scroll", () => this.render());
    if (chat.id) document.title = chat.title + site.suffix;
    this.show(chat);
  }

  /** Changes the address and title. The messages follow only with `show`. */
  navigate(path, title = "") {
    history.pushState(null, "", path);
    document.title = (title + this.site.suffix).replace(/^ - /, "");
  }

  show({ id, turns }) {
    this.chat = { id };
    this.turns = [];
    this.written = 0;
    this.loadedRows = ROWS_PER_LOAD;
    for (const html of turns) this.push(html);
    this.scrollToEnd();
  }

  /** Gives a new chat its id. */
  name(id, title) {
    this.chat.id = id;
    this.navigate(this.site.path + id, title);
    this.render();
  }

  /** Sends a prompt and starts its reply. With `at`, edits that turn instead. */
  ask(prompt, opening, at = this.turns.length) {
    this.turns.length = at;
    this.push(prompt);
    this.push(opening, true);
    this.scrollToEnd();
  }

  regenerate(opening) {
    this.turns.pop();
    this.push(opening, true);
    this.render();
  }

  /** Adds to the reply. A chunk of "" only flips the streaming flag. */
  stream(chunk, finished) {
    Object.assign(this.turns.at(-1), {
      html: this.turns.at(-1).html + chunk,
      streaming: !finished,
    });
    this.render();
  }

  scrollToTurn(number) {
    if (this.markup.keepsRows) {
      const needed = Math.ceil((this.turns.length - number) / this.perRow / ROWS_PER_LOAD);
      this.loadedRows = Math.max(this.loadedRows, needed * ROWS_PER_LOAD);
      this.render();
      number -= Math.max(0, this.turns.length - this.loadedRows * this.perRow);
    }
    const { scrollHeight, clientHeight } = this.scroller;
    this.scroller.scrollTop =
      number * TURN_PX - (this.markup.reversed ? scrollHeight - clientHeight : 0);
    this.render();
  }

  scrollToEnd() {
    this.render();
    this.scroller.scrollTop = this.scroller.scrollHeight;
    this.render();
  }

  push(html, streaming = false) {
    const number = this.turns.length;
    const id = `${this.chat.id ?? "draft"}-${this.written++}`;
    this.turns.push({ id, role: number % 2 ? "assistant" : "user", html, number, streaming });
  }

  render() {
    const { markup, perRow, scroller, list } = this;
    const rowPx = TURN_PX * perRow;
    const rowCount = Math.ceil(this.turns.length / perRow);
    const scrolled =
      scroller.scrollTop + (markup.reversed ? scroller.scrollHeight - scroller.clientHeight : 0);
    const wanted = markup.keepsRows
      ? rowCount - this.loadedRows
      : Math.min(Math.floor(scrolled / rowPx), rowCount - this.mountedRows);
    const first = Math.max(0, wanted);
    const end = markup.keepsRows ? rowCount : Math.min(rowCount, first + this.mountedRows);

    let html = "";
    for (let row = first; row < end; row++) {
      html += markup.row(this.turns.slice(row * perRow, (row + 1) * perRow), this.chat);
    }
    if (html !== this.html) list.innerHTML = html;
    this.html = html;
    for (const row of list.children)
      Object.assign(row.style, { height: `${rowPx}px`, overflow: "hidden" });
    const spacers = markup.keepsRows ? [0, 0] : [first * rowPx, (rowCount - end) * rowPx];
    Object.assign(list.style, {
      margin: 0,
      flex: "none",
      padding: `${spacers[0]}px 0 ${spacers[1]}px`,
    });
    if (markup.chatAttribute && this.chat.id)
      scroller.setAttribute(markup.chatAttribute, this.chat.id);
  }
}

window.mock = new MockChat(JSON.parse(document.getElementById("setup").textContent));
