// The overlay's frame, in a modal dialog: above the site's own dialogs, with the page inert.

import type { FromFrame, ToFrame } from "../../shared/overlay/port.ts";
import { addLayer } from "./shadow.ts";
import { WaitingRoom } from "./waiting-room.ts";

// The size is fixed, so that it tells the page nothing about the results.
const STYLE = `
  dialog {
    width: min(940px, 100vw - 32px); height: min(560px, 76vh); max-width: none; max-height: none;
    margin: 12vh auto auto; padding: 0; overflow: hidden; outline: none;
    border: 1px solid #8884; border-radius: 14px; box-shadow: 0 24px 80px #0006;
    color-scheme: light dark; background: Canvas;
  }
  dialog::backdrop { background: #0006; }
  input {
    position: absolute; inset: 0 0 auto; height: 48px; padding: 0 44px; border: 0; outline: none;
    font: 16px system-ui, sans-serif; color: CanvasText; background: Canvas;
  }
  input:placeholder-shown { opacity: 0; pointer-events: none; }
  iframe { display: block; width: 100%; height: 100%; border: 0; }
`;

export class OverlayFrame {
  /** `randomUUID` is missing on a host that is served over plain HTTP. */
  readonly secret = crypto.getRandomValues(new Uint32Array(4)).join("-");
  readonly waitingRoom = new WaitingRoom((edit) => this.send(edit));
  readonly #dialog = document.createElement("dialog");
  readonly #iframe = document.createElement("iframe");
  readonly #channel = new MessageChannel();
  readonly #host: HTMLElement;
  #loads = 0;

  constructor(onMessage: (message: FromFrame) => void) {
    this.#iframe.src = chrome.runtime.getURL("overlay.html");
    this.#iframe.title = this.#dialog.ariaLabel = this.waitingRoom.box.ariaLabel = "Retrace";
    this.#iframe.addEventListener("load", () => {
      if (++this.#loads > 1) return;
      this.#iframe.contentWindow?.postMessage(this.secret, chrome.runtime.getURL(""), [
        this.#channel.port2,
      ]);
    });
    this.#channel.port1.onmessage = ({ data }: MessageEvent<FromFrame>) => onMessage(data);

    // The dialog focuses the first of these, as keys sent to a loading frame are lost.
    this.#dialog.append(this.waitingRoom.box, this.#iframe);
    // Only the backdrop can be clicked, since the frame covers the rest.
    this.#dialog.addEventListener("click", () => onMessage({ type: "close" }));
    this.#dialog.addEventListener("cancel", () => onMessage({ type: "close" }));
    this.#host = addLayer(STYLE, this.#dialog);
  }

  /** False once the page has removed the frame, or moved it, which reloads it. */
  get intact(): boolean {
    return this.#host.isConnected && this.#loads <= 1;
  }

  /** The port queues messages until the frame listens. */
  send(message: ToFrame): void {
    this.#channel.port1.postMessage(message);
  }

  show(): void {
    this.#dialog.showModal();
  }

  hide(): void {
    this.#dialog.close();
  }

  remove(): void {
    this.#channel.port1.close();
    this.#host.remove();
  }
}
