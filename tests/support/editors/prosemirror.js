// The editor that Claude and ChatGPT build their message boxes on. Like theirs, it sends on Enter.

import { Schema } from "prosemirror-model";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";

const paragraph = { content: "text*", parseDOM: [{ tag: "p" }], toDOM: () => ["p", 0] };
const schema = new Schema({ nodes: { doc: { content: "paragraph+" }, paragraph, text: {} } });

globalThis.sent = false;
const view = new EditorView(document.body, {
  state: EditorState.create({ schema }),
  attributes: { role: "textbox", style: "white-space: pre-wrap" },
  // The editor also calls this for a change to the page that looks like Enter.
  handleKeyDown(_, { key }) {
    globalThis.sent ||= key === "Enter";
    return key === "Enter";
  },
});
globalThis.draft = () => view.state.doc.content.content.map((line) => line.textContent).join("\n");
