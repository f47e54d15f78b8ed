// The script in YouTube's own world: it copies the captions that the player fetches.

import { CAPTIONS_EVENT, MAX_CAPTIONS_CHARS } from "../../shared/captions.ts";
import { watchResponses } from "../responses/watch.ts";

watchResponses(
  ({ pathname }) => pathname === "/api/timedtext",
  ({ searchParams }, body) => {
    if (body.length > MAX_CAPTIONS_CHARS) return;
    // The rest of the query holds tokens, and stays behind.
    const detail = `${searchParams.get("v") ?? ""}\n${body}`;
    document.dispatchEvent(new CustomEvent(CAPTIONS_EVENT, { detail }));
  },
);
