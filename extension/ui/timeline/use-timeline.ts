// The state of a timeline: its outline, the rows near the view, the open folds and the selection.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { CodedError, Filter, Item, TimelineEntry } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { codedError, request } from "../../shared/messages.ts";
import { useEngineEvent } from "../hooks/index.ts";
import { type Refresher, startRefresher } from "../hooks/refresher.ts";
import { useToday } from "../hooks/use-today.ts";
import { toast, useObservable } from "../kit/index.ts";
import { allProjects } from "../library/use-library.ts";
import { type Cursor, openHit } from "../search/index.ts";
import { layOut, type Outline } from "./geometry.ts";
import {
  entryIn,
  fetchPages,
  indexIn,
  PAGE,
  type Pages,
  pagesBetween,
  type TimelineView,
} from "./pages.ts";
import { type Listed, sought } from "./show-in-sitting.ts";
import { sittingActions } from "./sitting.tsx";

/** Entries fetched beyond those in view, so that scrolling finds them ready. */
const AHEAD = 50;
/** Pages that a dragged scrollbar passes within this time are never fetched. */
const SETTLE_MS = 20;

interface Loaded {
  key?: string;
  /** What the outline and the pages answer. */
  view: TimelineView;
  outline?: Outline;
  pages: Pages;
  listed?: Set<number>;
  index: number;
  error?: CodedError;
}

/** Where the list is. It outlives the list, which another screen replaces. */
interface Place {
  topSlot: number;
  centreSelection?: boolean;
  unfolded: number[];
}

export interface Timeline extends Cursor {
  /** Names the filter that `outline` answers. */
  key: string | undefined;
  view: TimelineView;
  outline: Outline | undefined;
  place: Place;
  error: CodedError | undefined;
  retry: () => void;
  entryAt: (index: number) => TimelineEntry | undefined;
  /** A fold has none. */
  itemAt: (index: number) => Listed | undefined;
  /** Opens a row's item, or opens or closes a fold. */
  openItem: (index: number, inReader: boolean) => void;
  indexOf: (entry: TimelineEntry | undefined) => number | undefined;
  /** Says which entries are in view. Only the pages around them are kept. */
  show: (first: number, last: number) => void;
  itemsBetween: (first: number, last: number) => Promise<Item[]>;
  /** Every item in the timeline, if that was wanted when it last changed. */
  listed: Set<number> | undefined;
  wantListed: (wanted: boolean) => void;
}

async function fetchListed(filter: Filter): Promise<Set<number>> {
  const { candidates } = await request("previewForget", { filter });
  return new Set(candidates.map(({ id }) => id));
}

function isNarrowed({ project: _, ...others }: Filter): boolean {
  return Object.values(others).some((value) => value !== undefined);
}

/** The row of the item that is sought, with its fold opened. It waits for the filters to be lifted. */
async function findSought(filter: Filter, place: Place): Promise<number | undefined> {
  if (!sought.value || isNarrowed(filter)) return undefined;
  const { unfolded } = place;
  const found = await request("findInTimeline", { filter, unfolded, ...sought.value });
  if (found) {
    if (found.unfold !== null) place.unfolded = [...unfolded, found.unfold];
  } else if (filter.project !== undefined) {
    allProjects.set(true);
  } else {
    sought.set(undefined);
    toast(t("timelineNotThere"));
  }
  return found?.offset;
}

function listedAs({ item, time, sitting }: TimelineEntry, view: TimelineView): Listed {
  if (isNarrowed(view.filter) && !sitting) return { ...item, seenAt: time };
  const entries = sitting && sittingActions(sitting, view);
  const sittingEntry = entries && {
    label: t("timelineThisSitting"),
    icon: "clock" as const,
    entries,
  };
  return { ...item, sittingEntry: sittingEntry ?? false };
}

/** A window onto the timeline: every day's count, and only the entries near the view. */
export function useTimeline(filter: Filter, enabled: boolean): Timeline {
  // At midnight, every "Today" on the page becomes "Yesterday".
  useToday();
  const key = JSON.stringify(filter);
  const [loaded, setLoaded] = useState<Loaded>({ view: { filter }, pages: new Map(), index: 0 });
  const [inView, setInView] = useState([0]);
  const place = useMemo<Place>(() => ({ topSlot: 0, unfolded: [] }), [key]);
  const refresher = useRef<Refresher>(null);
  const listedWanted = useRef(false);
  const { view, outline, pages } = loaded;
  const count = outline?.rows ?? 0;
  const index = Math.max(0, Math.min(loaded.index, count - 1));
  const wanted = useRef(inView);
  wanted.current = loaded.key === key ? [...new Set([...inView, Math.floor(index / PAGE)])] : [0];
  // The list of the filter before stays on show until this one's has come.
  const shownPlace = useRef(place);
  if (loaded.key === key) shownPlace.current = place;

  function fail(failure: unknown): void {
    setLoaded((old) => ({ ...old, error: codedError(failure) }));
  }

  async function refresh(stopped: AbortSignal): Promise<void> {
    const found = await findSought(filter, place);
    const view = { filter, unfolded: place.unfolded };
    const near = found === undefined ? wanted.current : pagesBetween(found - AHEAD, found + AHEAD);
    const [counts, fresh] = await Promise.all([request("activity", view), fetchPages(view, near)]);
    const listed = listedWanted.current ? await fetchListed(filter) : undefined;
    if (stopped.aborted) return;
    setLoaded((old) => {
      // The selection follows its entry when others arrive above it.
      const from = old.key === key ? old.index : 0;
      const followed = from === 0 ? 0 : (indexIn(fresh, entryIn(old.pages, from)) ?? from);
      return { key, view, outline: layOut(counts), pages: fresh, index: found ?? followed, listed };
    });
    if (found === undefined) return;
    place.centreSelection = true;
    sought.set(undefined);
  }

  useEffect(() => {
    if (!enabled) return;
    refresher.current = startRefresher(async (stopped) => {
      try {
        await refresh(stopped);
      } catch (failure) {
        if (!stopped.aborted) fail(failure);
        return codedError(failure);
      }
    });
    return refresher.current.stop;
  }, [key, enabled]);

  const retry = (): void => refresher.current?.refresh();
  useEngineEvent((event) => event.type === "changed" && retry());
  const toShow = useObservable(sought);
  useEffect(() => {
    if (toShow) retry();
  }, [toShow]);

  const missing = loaded.key === key ? wanted.current.filter((page) => !pages.has(page)) : [];
  useEffect(() => {
    if (missing.length === 0) return;
    const merge = (added: Pages) => (old: Loaded) => {
      const kept = [...old.pages].filter(([page]) => wanted.current.includes(page));
      // Pages asked for before the last refresh may no longer line up with its outline.
      return old.outline === outline ? { ...old, pages: new Map([...kept, ...added]) } : old;
    };
    const fetch = (): unknown =>
      fetchPages(view, missing).then((added) => setLoaded(merge(added)), fail);
    const timer = setTimeout(fetch, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [missing.join(), outline]);

  const select = (chosen: number): void => setLoaded((old) => ({ ...old, index: chosen }));

  function openItem(at: number, inReader: boolean): void {
    const { item, fold, sitting } = entryIn(pages, at) ?? {};
    select(at);
    if (fold && sitting) {
      const others = place.unfolded.filter((time) => time < sitting.start || time > sitting.end);
      place.unfolded = fold.open ? others : [...others, sitting.start];
      retry();
    } else if (item) {
      void openHit(item, "", inReader);
    }
  }

  return {
    ...{ view, outline, count, index, retry, select, openItem },
    key: loaded.key,
    place: shownPlace.current,
    error: loaded.error,
    listed: loaded.listed,
    wantListed(wanted) {
      listedWanted.current = wanted;
    },
    entryAt: (at) => entryIn(pages, at),
    itemAt(at) {
      const entry = entryIn(pages, at);
      return entry && !entry.fold ? listedAs(entry, view) : undefined;
    },
    indexOf: (entry) => indexIn(pages, entry),
    open: (inReader) => openItem(index, inReader),
    show(first, last) {
      const near = pagesBetween(first - AHEAD, Math.min(last + AHEAD, Math.max(0, count - 1)));
      if (near.join() !== inView.join()) setInView(near);
    },
    async itemsBetween(first, last) {
      const numbers = pagesBetween(first, last);
      const absent = numbers.filter((page) => !pages.has(page));
      const all = new Map([...pages, ...(await fetchPages(view, absent))]);
      const entries = numbers.flatMap((page) => all.get(page) ?? []);
      const between = entries.slice(first % PAGE, (first % PAGE) + last - first + 1);
      return between.filter(({ fold }) => !fold).map(({ item }) => item);
    },
  };
}
