// Turns a search, some items or an answer into one block of Markdown for a chat.

import "../kit/index.ts";
import "./context.css";

export * from "./copy-as-context.tsx";
export * from "./size.ts";
export * from "./source.ts";
