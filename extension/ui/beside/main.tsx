// The entry of `beside.html`, the frame with the archive's hits on a page of web results.

import { request } from "../../shared/messages.ts";
import { readSettings } from "../../shared/settings.ts";
import { mount } from "../kit/index.ts";
import { meetHost } from "../overlay/host.ts";
import { Hits } from "./hits.tsx";
import "./beside.css";

// A frame or a tab that a page opened itself never gets past this, and stays blank.
await (window === top ? new Promise(() => {}) : meetHost());
const [query, { assist }] = await Promise.all([request("webSearchQuery", {}), readSettings()]);
// A web search was not typed into Retrace, so it is never sent to a provider.
if (query) mount(<Hits query={query} mode={assist.embedding ? "words" : "auto"} />);
