// The editor that Perplexity and Kimi build their message boxes on.

import { registerPlainText } from "@lexical/plain-text";
import { $getRoot, createEditor } from "lexical";

const box = Object.assign(document.createElement("div"), {
  contentEditable: "true",
  role: "textbox",
});
const editor = createEditor();
editor.setRootElement(document.body.appendChild(box));
registerPlainText(editor);
globalThis.draft = () => editor.read(() => $getRoot().getTextContent());
