// The card on a page of web results, which holds the frame with the archive's hits.
//
// Nothing here depends on the archive. The card is there for every search, at one size, and the
// frame sends nothing back, so the page cannot tell a search with hits from one without.

import { t } from "../../shared/i18n.ts";
import { addLayer } from "../overlay/shadow.ts";

/** In a narrower window it would cover the results, so it starts closed. */
const ROOMY = 1100;

const STYLE = `
  details {
    position: fixed; z-index: 2147483646; right: 16px; bottom: 16px; overflow: hidden;
    border: 1px solid #8884; border-radius: 12px; box-shadow: 0 8px 32px #0003;
    color-scheme: light dark; background: light-dark(#f7f7f9, #111215);
    color: light-dark(#1b1c22, #ececf1); font: 600 12px Inter, system-ui, sans-serif;
  }
  summary {
    display: flex; align-items: center; justify-content: space-between; gap: 12px; height: 34px;
    padding: 0 16px; border-radius: 11px; outline-offset: -2px; cursor: pointer; user-select: none;
  }
  summary::after {
    content: ""; width: 5px; height: 5px; border: solid; border-width: 1.5px 0 0 1.5px;
    opacity: 0.6; transform: translateY(2px) rotate(45deg);
  }
  [open] summary::after { transform: translateY(-2px) rotate(225deg); }
  iframe {
    display: block; width: min(340px, 100vw - 34px); height: 252px; border: 0;
    border-top: 1px solid #8883;
  }
  @media print { details { display: none; } }
`;

export class Card {
  readonly secret = crypto.randomUUID();
  readonly #details = document.createElement("details");
  readonly #host: HTMLElement;

  constructor(open = innerWidth >= ROOMY) {
    const [summary, frame] = [document.createElement("summary"), document.createElement("iframe")];
    summary.textContent = frame.title = t("besideTitle");
    frame.src = chrome.runtime.getURL("beside.html");
    // A frame that the page has moved loads again, and gets no secret.
    const greet = (): void =>
      frame.contentWindow?.postMessage(this.secret, chrome.runtime.getURL(""), [
        new MessageChannel().port2,
      ]);
    frame.addEventListener("load", greet, { once: true });
    this.#details.open = open;
    this.#details.append(summary, frame);
    this.#host = addLayer(STYLE, this.#details);
  }

  get open(): boolean {
    return this.#details.open;
  }

  remove(): void {
    this.#host.remove();
  }
}
