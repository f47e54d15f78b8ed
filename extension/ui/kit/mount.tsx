// Renders a page's root component, with its dialogs and toasts.

import { type ComponentChildren, render } from "preact";
import { Layers } from "./modal.tsx";
import { showError, Toasts } from "./toasts.tsx";
import { UpgradeNotice } from "./upgrade-notice.tsx";

/** Starts a page. From here on, any failure that no view handles is shown as a toast. */
export function mount(page: ComponentChildren): void {
  addEventListener("unhandledrejection", (event) => showError(event.reason));
  addEventListener("error", (event) => event.error && showError(event.error));
  document.documentElement.lang = chrome.i18n.getMessage("uiLanguage");
  render(
    <>
      {page}
      <UpgradeNotice />
      <Layers />
      <Toasts />
    </>,
    document.getElementById("root") ?? document.body,
  );
}
