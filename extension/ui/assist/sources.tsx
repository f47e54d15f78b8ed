// Links to the items that an answer draws on.

import type { ComponentChildren, VNode } from "preact";
import type { Item, Reference } from "../../generated/protocol.ts";
import { formatDate, hasPrimary } from "../kit/index.ts";
import {
  appUrl,
  ItemIcon,
  isWebUrl,
  openHit,
  readerRoute,
  siteOf,
  titleOf,
} from "../search/index.ts";

type CitedItem = Item & Partial<Reference>;

interface LinkProps {
  hit: CitedItem;
  query: string;
  children: ComponentChildren;
}

/** Opens at the passage, the way a search hit does. */
export function SourceLink({ hit, query, children }: LinkProps): VNode {
  const stored = appUrl(readerRoute(hit.id, query, hit.passage));
  return (
    <a
      href={isWebUrl(hit.url) ? (hit.openUrl ?? hit.url) : stored}
      title={titleOf(hit)}
      rel="noreferrer"
      onClick={(event) => {
        event.preventDefault();
        void openHit(hit, query, hasPrimary(event));
      }}
    >
      {children}
    </a>
  );
}

interface ListProps {
  hits: CitedItem[];
  query: string;
  heading?: string;
  numbered?: boolean;
}

export function SourceList({ hits, query, heading, numbered }: ListProps): VNode | null {
  if (hits.length === 0) return null;
  return (
    <div class="sources">
      {heading && <h3>{heading}</h3>}
      <ol>
        {hits.map((hit, at) => (
          <li key={hit.id}>
            <SourceLink hit={hit} query={query}>
              {numbered && <span class="source-number">{at + 1}</span>}
              <ItemIcon item={hit} />
              <span class="grow">
                <span class="source-line">
                  <bdi class="source-title truncate">{titleOf(hit)}</bdi>
                  <span class="source-site truncate">{siteOf(hit)}</span>
                  <span class="row-date">{formatDate(hit.seen.at(-1) ?? hit.firstSeen)}</span>
                </span>
                {hit.reason && (
                  <span class="source-note" dir="auto">
                    {hit.reason}
                  </span>
                )}
              </span>
            </SourceLink>
          </li>
        ))}
      </ol>
    </div>
  );
}
