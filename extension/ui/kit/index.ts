// The parts that every screen is built from.

import "./tokens.css";
import "./base.css";
import "./controls.css";
import "./feedback.css";
import "./layers.css";

export * from "../../shared/keys.ts";
export * from "./action.tsx";
export * from "./button.tsx";
export * from "./copy-line.tsx";
export * from "./dialog.tsx";
export * from "./feedback.tsx";
export * from "./fields.tsx";
export * from "./folder-picker.ts";
export * from "./format.ts";
export * from "./icon.tsx";
export * from "./menu.tsx";
export { present } from "./modal.tsx";
export * from "./mount.tsx";
export * from "./observable.ts";
export * from "./popover.tsx";
export * from "./report-done.ts";
export * from "./save-file.ts";
export * from "./tick-list.tsx";
export { offerUndo, showError, toast, withdrawUndo } from "./toasts.tsx";
