// The list of search operators behind the `?` in the box.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { IconButton, Popover } from "../kit/index.ts";

/** An example, the part of it that a click types, and the name of its explanation. */
const OPERATORS: [string, string, string][] = [
  ['"exact phrase"', '"', "Phrase"],
  ["-word", "-", "Exclude"],
  ["tea OR coffee", "OR ", "Or"],
  ["site:example.org", "site:", "Site"],
  ["title:recipe", "title:", "Title"],
  ["is:chat", "is:", "Is"],
  ["from:me", "from:", "From"],
  ["tag:later", "tag:", "Tag"],
  ['room:"Trip ideas"', "room:", "Room"],
  ["project:Work", "project:", "Project"],
  ["after:last week", "after:", "After"],
  ["before:2025-03-01", "before:", "Before"],
];

export function OperatorHelp({
  onInsert,
  hasRooms,
}: {
  onInsert: (text: string) => void;
  hasRooms: boolean;
}): VNode {
  const [anchor, setAnchor] = useState<Element>();
  const label = t("browseHelp");
  return (
    <>
      <IconButton
        icon="help"
        label={label}
        aria-haspopup="dialog"
        aria-expanded={anchor !== undefined}
        onClick={(event) => setAnchor(event.currentTarget)}
      />
      {anchor && (
        <Popover label={label} anchor={anchor} onClose={() => setAnchor(undefined)}>
          <div class="operator-help">
            <p class="muted">{t("browseHelpIntro")}</p>
            {OPERATORS.filter(([, typed]) => hasRooms || typed !== "room:").map(
              ([example, typed, name]) => (
                <button
                  key={name}
                  type="button"
                  onClick={(event) => {
                    event.currentTarget.closest("dialog")?.close();
                    onInsert(typed);
                  }}
                >
                  <code>{example}</code>
                  {t(`browseHelp${name}`)}
                </button>
              ),
            )}
          </div>
        </Popover>
      )}
    </>
  );
}
