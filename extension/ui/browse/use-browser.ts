// The state of one surface's search, timeline and selection.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Filter, Hit } from "../../generated/protocol.ts";
import { useProviderOn } from "../assist/index.tsx";
import type { Hits } from "../context/index.ts";
import type { Shelves } from "../library/use-library.ts";
import { type PreviewSwitch, usePreviewSwitch } from "../preview/index.ts";
import { isListing, MOST_RANKED, type Search, useSearch } from "../search/index.ts";
import { type Timeline, useTimeline } from "../timeline/use-timeline.ts";
import { type ItemList, type Selection, useSelection } from "./use-selection.tsx";
import { filterOf, type View } from "./view.ts";

const FIRST_HITS = 30;

interface BrowserOptions {
  view: View;
  onChange: (changes: Partial<View>) => void;
  shelves: Shelves;
  /** False while another screen is on show. */
  enabled: boolean;
  /** For the popup: shows at most this many hits, and the newest items in place of the timeline. */
  brief?: { limit: number; initial?: Hit[] };
  /** In a window this wide, a search has its preview open from the start. */
  previewFrom?: number;
}

/** Everything that a surface's search box, list and bars share. */
export interface Browser extends Pick<BrowserOptions, "view" | "onChange" | "shelves" | "enabled"> {
  filter: Filter;
  search: Search;
  /** Present when it is on show, in place of hits. */
  timeline: Timeline | undefined;
  list: ItemList;
  selection: Selection;
  preview: PreviewSwitch;
  /** The ticked items, or else the search's good hits. Absent when there are neither. */
  context: (() => Promise<Hits>) | undefined;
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
    contextOf: async (ids) => ({ hits: await search.hitsOf(ids), query: search.query }),
    openItem: (index, inReader) => hits[index] && search.openHit(hits[index], inReader),
  };
}

export function useBrowser({ brief, previewFrom, ...options }: BrowserOptions): Browser {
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
  const list: ItemList = showsHits
    ? hitsAsList(search)
    : { ...timeline, contextOf: (ids) => ({ hits: ids.map((id) => ({ id })) }) };
  const selection = useSelection(list, shelves, key);
  const preview = usePreviewSwitch(searching ? previewFrom : undefined);
  const { ids } = selection.target;
  const context = async (): Promise<Hits> =>
    ids.length > 0 ? list.contextOf(ids) : { hits: await search.hitsOf(), query: view.q };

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
  const next = limit < MOST_RANKED ? Math.min(limit * 3, MOST_RANKED) : limit + MOST_RANKED;
  const more = (): void => setAdded({ ...extra, limit: next });
  const goesOn = limit < MOST_RANKED || isListing(search.hits);
  return {
    ...options,
    ...{ filter, search, list, selection, preview, searching, providerSearch },
    context: ids.length > 0 || selection.tickAll ? context : undefined,
    timeline: showsHits ? undefined : timeline,
    searchDeeper: searching && !search.deep && !providerSearch ? deeper : undefined,
    showMore: !brief && search.hits.length >= limit && goesOn ? more : undefined,
  };
}
