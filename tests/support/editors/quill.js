// The editor that Gemini builds its message box on.

import Quill from "quill";

globalThis.trustedTypes?.createPolicy("default", { createHTML: (html) => html });
const quill = new Quill(document.body.appendChild(document.createElement("div")));
quill.root.role = "textbox";
quill.root.style.whiteSpace = "pre-wrap";
globalThis.draft = () => quill.getText().slice(0, -1);
