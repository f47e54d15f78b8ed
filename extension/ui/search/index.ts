// The search box and its hits. Nothing here makes any request but to search, count and open.

import "../kit/index.ts";
import "./search.css";

export * from "./chips.tsx";
export * from "./cursor.ts";
export { isListing, MOST_RANKED } from "./fetch-hits.ts";
export * from "./hit-list.tsx";
export * from "./item-icon.tsx";
export * from "./marked.tsx";
export * from "./open.ts";
export * from "./row.tsx";
export * from "./search-box.tsx";
export * from "./use-search.ts";
export * from "./use-ticks.ts";
