// The script in a chat page's own world: it copies the conversation that the page fetches.

import { CHAT_SITES } from "../../generated/protocol.ts";
import { handOver } from "./handover.ts";
import { watchResponses } from "./watch.ts";

const pattern = CHAT_SITES.find(({ hosts }) => hosts.includes(location.hostname))?.responses;
if (pattern) {
  const wanted = new RegExp(pattern);
  watchResponses(
    ({ pathname, search }) => wanted.test(pathname + search),
    ({ pathname: path, searchParams }, body) =>
      handOver({ path, before: searchParams.get("before") ?? "", body }),
  );
}
