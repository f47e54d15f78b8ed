// The state of one surface's search, timeline and selection.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Filter, Hit } from "../../generated/protocol.ts";
import { useProviderOn } from "../assist/index.tsx";
import type { Shelves } from "../library/use-library.ts";
import { type Search, useSearch } from "../search/index.ts";
import { type Timeline, useTimeline } from "../timeline/use-timeline.ts";
import { type ItemList, type Selection, useSelection } from "./use-selection.tsx";
import { filterOf, type View } from "./view.ts";

const FIRST_HITS = 30;
const MOST_HITS = 1000;

interface BrowserOptions {
  view: View;
  onChange: (changes: Partial<View>) => void;
  shelves: Shelves;
  /** False while another screen is on show. */
  enabled: boolean;
  /** For the popup: shows at most this many hits, and the newest items in place of the timeline. */
  brief?: { limit: number; initial?: Hit[] };
}

/** Everything that a surface's search box, list and bars share. */
export interface Browser extends Pick<BrowserOptions, "view" | "onChange" | "shelves" | "enabled"> {
  filter: Filter;
  search: Search;
  /** Present when it is on show, in place of hits. */
  timeline: Timeline | undefined;
  list: ItemList;
  selection: Selection;
  searching: boolean;
  /** A provider's deep search is on show above the hits. */
  providerSearch: boolean;
  /** Present until it has been used for this search. */
  searchDeeper: (() => void) | undefined;
  /** Present while there may be more hits. */
  showMore: (() => void) | undefined;
}

function hitsAsList(search: Search): ItemList {
  const { hits } = search;
  return {
    ...search,
    listed: new Set(hits.map(({ id }) => id)),
    itemAt: (index) => hits[index],
    itemsBetween: async (first, last) => hits.slice(first, last + 1),
    openItem: (index, inReader) => hits[index] && search.openHit(hits[index], inReader),
  };
}

export function useBrowser({ brief, ...options }: BrowserOptions): Browser {
  const { view, onChange, shelves, enabled } = options;
  const now = useMemo(Date.now, [view.days]);
  const filter = filterOf(view, shelves.project, now);
  const key = JSON.stringify([view.q, filter]);
  const searching = view.q.trim() !== "";
  const showsHits = searching || brief !== undefined;

  // What the user has added to this one search. It lapses as soon as the search changes.
  const [added, setAdded] = useState<{ key: string; limit?: number; provider?: boolean }>({ key });
  if (added.key !== key) setAdded({ key });
  const extra = added.key === key ? added : { key };
  const limit = brief?.limit ?? extra.limit ?? FIRST_HITS;
  const initial = view.days === undefined ? brief?.initial : undefined;

  const search = useSearch(view.q, { filter, limit, initial, enabled: enabled && showsHits });
  const timeline = useTimeline(filter, enabled && !showsHits);
  const list = showsHits ? hitsAsList(search) : timeline;
  const selection = useSelection(list, shelves, key);

  // A room belongs to one project.
  const lastProject = useRef(shelves.project);
  useLayoutEffect(() => {
    const left = lastProject.current !== shelves.project && shelves.project !== undefined;
    if (left && view.room !== undefined) onChange({ room: undefined });
    lastProject.current = shelves.project;
  });

  const providerOn = useProviderOn();
  const providerSearch = providerOn && extra.provider === true;
  const deeper = providerOn ? () => setAdded({ ...extra, provider: true }) : search.deepen;
  const more = (): void => setAdded({ ...extra, limit: Math.min(limit * 3, MOST_HITS) });
  return {
    ...options,
    ...{ filter, search, list, selection, searching, providerSearch },
    timeline: showsHits ? undefined : timeline,
    searchDeeper: searching && !search.deep && !providerSearch ? deeper : undefined,
    showMore: !brief && search.hits.length >= limit && limit < MOST_HITS ? more : undefined,
  };
}
