// Fetches the timeline a page at a time.

import { useEffect, useRef, useState } from "preact/hooks";
import type { CodedError, Filter, Item, TimelineEntry } from "../../generated/protocol.ts";
import { codedError, request } from "../../shared/messages.ts";
import { useEngineEvent } from "../hooks/index.ts";
import { type Refresher, startRefresher } from "../hooks/refresher.ts";
import { type Cursor, openHit } from "../search/index.ts";
import { type Day, entryCount, layOut } from "./geometry.ts";

const PAGE = 100;
/** Entries fetched beyond those in view, so that scrolling finds them ready. */
const AHEAD = 50;
/** Pages that a dragged scrollbar passes within this time are never fetched. */
const SETTLE_MS = 20;

type Pages = Map<number, TimelineEntry[]>;

interface Loaded {
  key?: string;
  days?: Day[];
  pages: Pages;
  listed?: Set<number>;
  index: number;
  error?: CodedError;
}

export interface Timeline extends Cursor {
  /** Names the filter that `days` answers. */
  key: string | undefined;
  days: Day[] | undefined;
  error: CodedError | undefined;
  retry: () => void;
  entryAt: (index: number) => TimelineEntry | undefined;
  indexOf: (entry: TimelineEntry | undefined) => number | undefined;
  /** Says which entries are in view. Only the pages around them are kept. */
  show: (first: number, last: number) => void;
  itemsBetween: (first: number, last: number) => Promise<Item[]>;
  /** Every item in the timeline, if that was wanted when it last changed. */
  listed: Set<number> | undefined;
  wantListed: (wanted: boolean) => void;
}

function pagesBetween(first: number, last: number): number[] {
  const start = Math.max(0, Math.floor(first / PAGE));
  return Array.from({ length: Math.floor(last / PAGE) - start + 1 }, (_, step) => start + step);
}

function entryIn(pages: Pages, index: number): TimelineEntry | undefined {
  return pages.get(Math.floor(index / PAGE))?.[index % PAGE];
}

function indexIn(pages: Pages, sought: TimelineEntry | undefined): number | undefined {
  for (const [page, entries] of pages) {
    const at = entries.findIndex(
      ({ time, item }) => time === sought?.time && item.id === sought.item.id,
    );
    if (at >= 0) return page * PAGE + at;
  }
  return undefined;
}

async function fetchPages(filter: Filter, numbers: number[]): Promise<Pages> {
  const pages: Pages = new Map();
  for (const page of numbers) {
    const { entries } = await request("timeline", { filter, offset: page * PAGE, limit: PAGE });
    pages.set(page, entries);
  }
  return pages;
}

async function fetchListed(filter: Filter): Promise<Set<number>> {
  const { candidates } = await request("previewForget", { filter });
  return new Set(candidates.map(({ id }) => id));
}

/** A window onto the timeline: every day's count, and only the entries near the view. */
export function useTimeline(filter: Filter, enabled: boolean): Timeline {
  const key = JSON.stringify(filter);
  const [loaded, setLoaded] = useState<Loaded>({ pages: new Map(), index: 0 });
  const [inView, setInView] = useState([0]);
  const refresher = useRef<Refresher>(null);
  const listedWanted = useRef(false);
  const { days, pages } = loaded;
  const count = entryCount(days ?? []);
  const index = Math.max(0, Math.min(loaded.index, count - 1));
  const wanted = useRef(inView);
  wanted.current = loaded.key === key ? [...new Set([...inView, Math.floor(index / PAGE)])] : [0];

  function fail(failure: unknown): void {
    setLoaded((old) => ({ ...old, error: codedError(failure) }));
  }

  useEffect(() => {
    if (!enabled) return;
    refresher.current = startRefresher(async (stopped) => {
      try {
        const [counts, fresh] = await Promise.all([
          request("activity", { filter }),
          fetchPages(filter, wanted.current),
        ]);
        const listed = listedWanted.current ? await fetchListed(filter) : undefined;
        if (stopped.aborted) return;
        setLoaded((old) => {
          // The selection follows its entry when others arrive above it.
          const from = old.key === key ? old.index : 0;
          const index = from === 0 ? 0 : (indexIn(fresh, entryIn(old.pages, from)) ?? from);
          return { key, days: layOut(counts), pages: fresh, index, listed };
        });
      } catch (failure) {
        if (!stopped.aborted) fail(failure);
        return codedError(failure);
      }
    });
    return refresher.current.stop;
  }, [key, enabled]);

  const retry = (): void => refresher.current?.refresh();
  useEngineEvent((event) => event.type === "changed" && retry());

  const missing = loaded.key === key ? wanted.current.filter((page) => !pages.has(page)) : [];
  useEffect(() => {
    if (missing.length === 0) return;
    const merge = (added: Pages) => (old: Loaded) => {
      const kept = [...old.pages].filter(([page]) => wanted.current.includes(page));
      // Pages asked for before the last refresh may no longer line up with its days.
      return old.days === days ? { ...old, pages: new Map([...kept, ...added]) } : old;
    };
    const fetch = (): unknown =>
      fetchPages(filter, missing).then((added) => setLoaded(merge(added)), fail);
    const timer = setTimeout(fetch, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [missing.join(), days]);

  return {
    key: loaded.key,
    days,
    count,
    index,
    retry,
    error: loaded.error,
    listed: loaded.listed,
    wantListed(wanted) {
      listedWanted.current = wanted;
    },
    select: (chosen) => setLoaded((old) => ({ ...old, index: chosen })),
    entryAt: (at) => entryIn(pages, at),
    indexOf: (entry) => indexIn(pages, entry),
    open(inReader) {
      const entry = entryIn(pages, index);
      if (entry) void openHit(entry.item, "", inReader);
    },
    show(first, last) {
      const near = pagesBetween(first - AHEAD, Math.min(last + AHEAD, Math.max(0, count - 1)));
      if (near.join() !== inView.join()) setInView(near);
    },
    async itemsBetween(first, last) {
      const numbers = pagesBetween(first, last);
      const absent = numbers.filter((page) => !pages.has(page));
      const all = new Map([...pages, ...(await fetchPages(filter, absent))]);
      const entries = numbers.flatMap((page) => all.get(page) ?? []);
      return entries.slice(first % PAGE, (first % PAGE) + last - first + 1).map(({ item }) => item);
    },
  };
}
