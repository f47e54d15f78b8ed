// The preview of a list's selected row.

import "../search/index.ts";
import "./preview.css";

export * from "./preview.tsx";
export * from "./previewed.tsx";
