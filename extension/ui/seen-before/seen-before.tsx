// Says when the page in the active tab was seen before, and what in the archive is related to it.

import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Item, PageHistory } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { useRequest } from "../hooks/index.ts";
import { Button, formatDate, formatDateTime, hasPrimary, Icon, plural } from "../kit/index.ts";
import { ItemIcon, openHit, titleOf } from "../search/index.ts";
import { showInSitting } from "../timeline/show-in-sitting.ts";
import { useActivePage } from "./use-active-page.ts";
import "./seen-before.css";

const TIMES_SHOWN = 3;
const RELATED_SHOWN = 5;
/** The popup and the panel each remember their own. */
const OPEN = `seenBeforeOpen:${location.pathname}`;

interface SeenBeforeProps {
  /** Until the person has opened or closed it. */
  startsOpen?: boolean;
  hidden: boolean;
}

export function SeenBefore({ startsOpen = false, hidden }: SeenBeforeProps): VNode | null {
  const page = useActivePage();
  const { value, loading } = useRequest("seenBefore", page);
  const [open, setOpen] = useState(
    () => (localStorage.getItem(OPEN) ?? `${startsOpen}`) === "true",
  );
  // While another page's answer is on its way, the last one's is not shown as its own.
  const answered = useRef<string>(undefined);
  if (!loading) answered.current = page?.url;
  if (hidden || !page || !value || answered.current !== page.url) return null;
  const related = [...value.mentionedIn, ...value.similar].slice(0, RELATED_SHOWN);
  const [latest] = value.times;
  if (latest === undefined && related.length === 0) return null;

  function toggle(): void {
    localStorage.setItem(OPEN, `${!open}`);
    setOpen(!open);
  }

  const facts = [
    latest !== undefined && formatDate(latest),
    related.length > 0 && t("seenBeforeCount", `${related.length}`),
  ];
  return (
    <section class="seen-before" aria-label={t("seenBeforeLabel")}>
      <button type="button" class="seen-before-line" aria-expanded={open} onClick={toggle}>
        <Icon name={latest === undefined ? "layers" : "clock"} />
        <strong class="truncate">
          {t(latest === undefined ? "seenBeforeRelated" : "seenBefore")}
        </strong>
        <span class="seen-before-fact">{!open && facts.filter(Boolean).join(" · ")}</span>
        <Icon name={open ? "chevronDown" : "chevronUp"} size={14} />
      </button>
      {open && latest !== undefined && <Times history={value} />}
      {open &&
        related.map((item, at) => (
          <RelatedItem key={item.id} item={item} linksHere={at < value.mentionedIn.length} />
        ))}
    </section>
  );
}

function Times({ history: { id, times } }: { history: PageHistory }): VNode {
  return (
    <div class="seen-before-times">
      {times.slice(0, TIMES_SHOWN).map((time) => (
        <Button
          key={time}
          small
          title={t("timelineShowInSitting")}
          onClick={() => id !== null && showInSitting({ id, time })}
        >
          {formatDateTime(time)}
        </Button>
      ))}
      {times.length > TIMES_SHOWN && (
        <span class="muted small">{plural("seenBeforeMore", times.length - TIMES_SHOWN)}</span>
      )}
    </div>
  );
}

function RelatedItem({ item, linksHere }: { item: Item; linksHere: boolean }): VNode {
  return (
    <button
      type="button"
      class="seen-before-line"
      onClick={(event) => openHit(item, "", hasPrimary(event))}
    >
      <ItemIcon item={item} />
      <bdi class="truncate">{titleOf(item)}</bdi>
      <span class="seen-before-fact">
        {linksHere ? t("seenBeforeMentions") : formatDate(item.seen.at(-1) ?? item.firstSeen)}
      </span>
    </button>
  );
}
