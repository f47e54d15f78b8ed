// A short message at the top of a chat page.

import { t } from "../../shared/i18n.ts";
import { addLayer } from "./shadow.ts";

const STYLE = `
  div {
    position: fixed; z-index: 2147483647; inset: 20px 16px auto; width: fit-content; margin: auto;
    display: flex; align-items: center; gap: 8px; padding: 8px 8px 8px 16px; color-scheme: light dark;
    font: 14px/1.4 system-ui, sans-serif; color: CanvasText; background: light-dark(#fff, #26262b);
    border: 1px solid #8884; border-radius: 12px; box-shadow: 0 8px 32px #0004;
  }
  button {
    flex: none; padding: 6px 10px; border: 0; border-radius: 7px; cursor: pointer;
    font: inherit; font-weight: 500; color: inherit; background: #8882;
  }
  button:hover { background: #8884; }
  button:last-child:not(:hover) { background: none; }
`;

export interface NoticeAction {
  label: string;
  run: () => void;
}

let shown: HTMLElement | undefined;

export function hideNotice(): void {
  shown?.remove();
}

function button({ label, run }: NoticeAction): HTMLButtonElement {
  const element = document.createElement("button");
  element.textContent = label;
  element.addEventListener("click", () => {
    hideNotice();
    run();
  });
  return element;
}

export function showNotice(text: string, ...actions: NoticeAction[]): void {
  hideNotice();
  const notice = document.createElement("div");
  notice.role = "alert";
  const dismiss = { label: t("landingDismiss"), run: hideNotice };
  notice.append(text, ...[...actions, dismiss].map(button));
  shown = addLayer(STYLE, notice);
}
