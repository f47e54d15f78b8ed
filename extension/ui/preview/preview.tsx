// An item's matching passages in their surroundings, under its title and how it was found.

import { type ComponentChildren, Fragment, type VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Block, Hit, Item, Preview, PreviewPart } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { useRequest } from "../hooks/index.ts";
import { ErrorState, formatDate, Icon } from "../kit/index.ts";
import { Blocks } from "../reader/blocks.tsx";
import { copyLabel, ItemIcon, Marked, pathOf, siteOf, titleOf } from "../search/index.ts";

/** A held arrow key or fast typing passes rows that nobody reads. */
const REST_MS = 40;
/** How much of what leads up to the match stays in view above it, in pixels. */
const LEAD = 72;

interface Subject {
  item: Item & Partial<Hit>;
  query: string;
}

interface PreviewPaneProps extends Partial<Subject> {
  labels?: (item: Item) => ComponentChildren;
}

const fieldsOf = ({ item, query }: Subject) => ({
  id: item.id,
  query,
  passage: item.passage ?? undefined,
});

export function PreviewPane({ item, query = "", labels }: PreviewPaneProps): VNode {
  const wanted = item && { item, query };
  const key = JSON.stringify(wanted && fieldsOf(wanted));
  const [asked, setAsked] = useState({ key, subject: wanted });
  useEffect(() => {
    const timer = setTimeout(() => setAsked({ key, subject: wanted }), REST_MS);
    return () => clearTimeout(timer);
  }, [key]);
  const reply = useRequest("preview", asked.subject ? fieldsOf(asked.subject) : null);
  const { value, error, loading, reload } = reply;

  // The title and the text change together, so the last pair stays until the next is whole.
  const last = useRef<{ key: string; item: Subject["item"]; preview?: Preview }>(null);
  const isCurrent = asked.key === key && !loading;
  if (isCurrent) last.current = item ? { key, item, preview: value } : null;
  const shown = last.current;

  const pane = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (pane.current) revealBest(pane.current, shown?.item);
  }, [shown?.key]);

  return (
    <section
      ref={pane}
      class="preview"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keys must reach it.
      tabIndex={0}
      aria-label={t("previewTitle")}
      aria-busy={!isCurrent}
    >
      {shown && <Heading item={shown.item}>{labels?.(shown.item)}</Heading>}
      {!item && <p class="muted">{t("previewNoItem")}</p>}
      {error ? (
        <ErrorState error={error} onRetry={reload} />
      ) : (
        shown?.preview && <Passages preview={shown.preview} item={shown.item} />
      )}
    </section>
  );
}

/** Brings the match into view. A passage with no marked word gets a line down its side. */
function revealBest(pane: HTMLElement, hit?: Partial<Hit>): void {
  const [from, to] = hit?.passage?.span ?? [0, 0];
  pane.scrollTop = 0;
  for (const old of pane.querySelectorAll("[data-best]")) old.removeAttribute("data-best");
  const part = pane.querySelector<HTMLElement>("[data-best-at]");
  const all = [...(part?.querySelectorAll<HTMLElement>("[data-start]") ?? [])];
  const offset = (block: HTMLElement): number =>
    Number(block.dataset.start) - Number(part?.dataset.bestAt);
  const first = Math.max(
    0,
    all.findLastIndex((block) => offset(block) <= 0),
  );
  const blocks = all.slice(first).filter((block) => offset(block) < to - from);
  // Found by words, it may show a passage that is only nearest in meaning.
  const searched =
    hit?.foundBy === "meaning" ? blocks : [...blocks, ...pane.querySelectorAll(".prose")];
  const mark = searched.map((block) => block.querySelector("mark")).find(Boolean);
  if (!mark)
    for (const block of blocks) block.toggleAttribute("data-best", block.localName === "p");
  const best = mark ?? blocks[0];
  const top = best ? best.getBoundingClientRect().top - pane.getBoundingClientRect().top : 0;
  if (top > pane.clientHeight - LEAD) pane.scrollTop = top - LEAD;
}

function Heading(props: { item: Subject["item"]; children: ComponentChildren }): VNode {
  const { item } = props;
  const { foundBy, weak, titleMarks = [], seenAt = item.seen.at(-1) ?? item.firstSeen } = item;
  const undated = item.notices.includes("undated");
  return (
    <header class="preview-heading">
      <h2 dir="auto">
        <Marked text={titleOf(item)} marks={titleMarks} />
      </h2>
      <p>
        <ItemIcon item={item} />
        <span class="truncate">{siteOf(item) + pathOf(item)}</span>
        <span>
          · {undated ? t("searchFirstSeen", formatDate(item.firstSeen)) : formatDate(seenAt)}
        </span>
      </p>
      {foundBy && (
        <p>
          <span class="item-icon">
            <Icon name={foundBy === "words" ? "letters" : "sparkle"} size={13} />
          </span>
          {t(weak ? "searchWeakHint" : `searchFoundHint_${foundBy}`)}
        </p>
      )}
      <div class="preview-labels">{props.children}</div>
    </header>
  );
}

function Gap(): VNode {
  return <div class="preview-gap" role="img" aria-label={t("previewGap")} />;
}

function captionOf({ speaker, copyTime }: PreviewPart): string {
  return [speaker, copyTime !== null && copyLabel(copyTime)].filter(Boolean).join(" · ");
}

/** The title above already shows a page's headline. */
function belowHeadline(blocks: Block[], title: string): Block[] {
  const [first, ...rest] = blocks;
  const headline = first?.type === "heading" && first.runs.map(({ text }) => text).join("");
  return headline && title.startsWith(headline) ? rest : blocks;
}

function Passages({ preview, item }: { preview: Preview; item: Item }): VNode {
  if (preview.parts.length === 0) {
    return <p class="muted">{t(item.kind === "visit" ? "previewVisit" : "previewNoText")}</p>;
  }
  return (
    <Fragment key={item.id}>
      {preview.parts.map((part, at) => (
        <div key={at} class="preview-part" data-best-at={part.bestAt ?? undefined}>
          {part.gapBefore && <Gap />}
          {captionOf(part) && <p class="preview-caption">{captionOf(part)}</p>}
          <Blocks blocks={at === 0 ? belowHeadline(part.blocks, item.title) : part.blocks} />
        </div>
      ))}
      {preview.gapAfter && <Gap />}
    </Fragment>
  );
}
