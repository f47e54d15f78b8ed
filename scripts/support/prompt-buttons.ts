// Finds the buttons of Chromium's own prompts, through the debugger that it has for its windows.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Connection, type Protocol } from "puppeteer-core";
import { NodeWebSocketTransport } from "puppeteer-core/internal/node/NodeWebSocketTransport.js";

export const PROMPT_DEBUGGER = "--enable-ui-devtools=0";

type View = Protocol.DOM.Node;

/** Each button, with the views around it from its own window inwards. */
function pathsToButtons(view: View, outer: View[] = []): View[][] {
  const path = view.nodeName === "Widget" ? [view] : [...outer, view];
  if (view.attributes?.includes("MdTextButton")) return [path];
  return (view.children ?? []).flatMap((child) => pathsToButtons(child, path));
}

async function properties(connection: Connection, { nodeId }: View): Promise<Map<string, string>> {
  // A view may be gone by the time it is asked.
  const styles = await connection.send("CSS.getMatchedStylesForNode", { nodeId }).catch(() => null);
  const all = styles?.matchedCSSRules?.flatMap(({ rule }) => rule.style.cssProperties) ?? [];
  return new Map(all.map(({ name, value }) => [name.toLowerCase(), value]));
}

/** The middle of each button on the screen, by its label. */
export async function promptButtons(
  profile: string,
): Promise<Map<string, { x: number; y: number }>> {
  const port = Number.parseInt(readFileSync(join(profile, "UIDevToolsActivePort"), "utf8"), 10);
  const address = `ws://127.0.0.1:${port}/0`;
  const connection = new Connection(address, await NodeWebSocketTransport.create(address));
  try {
    const buttons = new Map<string, { x: number; y: number }>();
    for (const path of pathsToButtons((await connection.send("DOM.getDocument")).root)) {
      const views = await Promise.all(path.map((view) => properties(connection, view)));
      const button = views.at(-1);
      if (button?.get("isdrawn") !== "true") continue;
      const middle = (axis: string, size: string): number =>
        views.reduce((sum, view) => sum + Number(view.get(axis)), Number(button.get(size)) >> 1);
      buttons.set(button.get("text") ?? "", { x: middle("x", "width"), y: middle("y", "height") });
    }
    return buttons;
  } finally {
    connection.dispose();
  }
}
