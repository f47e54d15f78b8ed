// The requests behind a search box, and the selected hit.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type {
  CodedError,
  Filter,
  Hit,
  Mode,
  MoreHits,
  SearchResults,
} from "../../generated/protocol.ts";
import { codedError } from "../../shared/messages.ts";
import { useEngineEvent } from "../hooks/index.ts";
import { type Refresher, startRefresher } from "../hooks/refresher.ts";
import { fetchHits, fetchMore, good, MOST_RANKED, type Total } from "./fetch-hits.ts";
import { openHit } from "./open.ts";
import type { TickableList } from "./use-ticks.ts";

/** A pause in typing this long is worth running the model for. */
const MEANING_DELAY_MS = 70;
/** And one this much longer is worth counting the hits that are not on show. */
const COUNT_DELAY_MS = 150;
const HITS = 20;

export interface SearchOptions {
  filter?: Filter;
  limit?: number;
  /** Shown for an empty query until the engine first answers. */
  initial?: Hit[];
  /** While false, nothing is asked. */
  enabled?: boolean;
  onOpen?: (hit: Hit, query: string, inReader: boolean) => unknown;
}

export interface Search extends TickableList {
  query: string;
  /** Those on show. `count` includes the folded ones, so moving past the last row unfolds them. */
  hits: Hit[];
  /** How many weak hits are folded away after the last good one. */
  folded: number;
  unfold: () => void;
  /** How many good hits there are, on show or not. */
  total: Total;
  /** The good hits, best first; or those of `ids`, with the passages of any that are on show. */
  hitsOf: (ids?: Iterable<number>) => Promise<(Hit | { id: number })[]>;
  selected: Hit | undefined;
  results: SearchResults | undefined;
  error: CodedError | undefined;
  /** A better answer is on its way. */
  busy: boolean;
  /** The second pass has been asked for, for this query. */
  deep: boolean;
  deepen: () => void;
  retry: () => void;
  openHit: (hit: Hit, inReader: boolean) => void;
}

interface Shown {
  /** The query and filter that this answers. */
  key?: string;
  mode?: Mode;
  results?: SearchResults;
  error?: CodedError;
  /** The good hits beyond `results`. */
  more?: MoreHits;
  /** Stays while `more` is being asked again. */
  total?: Total;
  /** The row that the user moved to. Until they do, the selection is simply the best hit. */
  chosen?: number;
}

/** Takes a new ranking of the same query, leaving the chosen hit on the row where it is. */
function reranked(shown: Shown, results: SearchResults, mode: Mode): Shown {
  const held = shown.results?.hits[shown.chosen ?? -1];
  const next = { key: shown.key, mode, results, chosen: shown.chosen, total: shown.total };
  if (!held) return next;
  // Missing from a repeat of the same search, it has been forgotten or moved.
  const kept = results.hits.find((hit) => hit.id === held.id) ?? (mode !== shown.mode && held);
  if (!kept) return next;
  const others = results.hits.filter((hit) => hit.id !== held.id);
  const chosen = Math.min(shown.chosen ?? 0, others.length);
  return { ...next, chosen, results: { ...results, hits: others.toSpliced(chosen, 0, kept) } };
}

function unlessCancelled(failure: unknown): undefined {
  if (codedError(failure).code !== "cancelled") throw failure;
}

/** Searches by words at each keystroke, then by meaning too. Then it counts the hits. */
export function useSearch(query: string, options: SearchOptions = {}): Search {
  const { filter, limit = HITS, initial, enabled = true, onOpen = openHit } = options;
  const key = JSON.stringify([query, filter]);
  const blank = query.trim() === "";
  const [searchBox] = useState(() => crypto.randomUUID());
  const [shown, setShown] = useState<Shown>({});
  const [deepKey, setDeepKey] = useState<string>();
  const [unfoldedKey, setUnfoldedKey] = useState<string>();
  const refresher = useRef<Refresher>(null);
  const earlyEnter = useRef<{ key: string; inReader: boolean }>(null);
  /** The search whose every good hit has been asked for, so that they all count as listed. */
  const wholeKey = useRef<string>(null);
  const deep = deepKey === key;
  const finalMode: Mode = blank ? "words" : deep ? "thorough" : "auto";
  const current = shown.key === key;

  useLayoutEffect(() => {
    if (!enabled) return;
    let wordsFirst = !current && !blank;
    refresher.current = startRefresher(async (stopped) => {
      const fields = { query, filter, limit, searchBox };
      let latest: Hit[] = [];
      async function ask(mode: Mode): Promise<void> {
        // Each search whose model is late takes a while, and brings the model's answer nearer.
        for (let isLate = true; isLate && !stopped.aborted; ) {
          const results = await fetchHits({ ...fields, mode }, stopped).catch(unlessCancelled);
          if (stopped.aborted) return;
          // As the engine restarts, an older search can be sent again after this one, and cancel it.
          if (!results) continue;
          setShown((old) => reranked(old.key === key ? old : { key }, results, mode));
          [isLate, latest] = [results.late, results.hits];
        }
      }
      async function count(): Promise<void> {
        await new Promise((resolve) => setTimeout(resolve, COUNT_DELAY_MS));
        let more: MoreHits | undefined;
        while (!more && !stopped.aborted) {
          more = await fetchMore(fields, latest, wholeKey.current === key).catch(unlessCancelled);
        }
        if (!more || stopped.aborted) return;
        const total = { count: good(latest).length + more.count, capped: more.capped };
        setShown((old) => ({ ...old, more, total }));
      }
      try {
        if (wordsFirst) {
          wordsFirst = false;
          await ask("words");
          await new Promise((resolve) => setTimeout(resolve, MEANING_DELAY_MS));
        }
        await ask(finalMode);
        if (!blank && latest.length >= Math.min(limit, MOST_RANKED)) await count();
      } catch (failure) {
        if (stopped.aborted) return;
        const error = codedError(failure);
        setShown((old) => ({ ...(old.key === key && old), key, error }));
        return error;
      }
    });
    return refresher.current.stop;
  }, [key, limit, finalMode, enabled]);

  const retry = (): void => refresher.current?.refresh();
  useEngineEvent((event) => {
    const caughtUp = event.type === "progress" && event.status.pending === 0;
    if (event.type === "changed" || caughtUp) retry();
  });

  const all = shown.results?.hits ?? (blank && !shown.error ? initial : undefined) ?? [];
  const index = Math.max(0, Math.min(shown.chosen ?? 0, all.length - 1));
  const lastGood = all.findLastIndex((hit) => !hit.weak);
  const isOpen = unfoldedKey === key || lastGood < 0 || index > lastGood;
  const hits = isOpen ? all : all.slice(0, lastGood + 1);
  const selected = hits[index];
  const isFinal = shown.mode === finalMode && !shown.results?.late;
  const busy = enabled && !(current && (shown.error || isFinal));
  const ready = current ? selected !== undefined || !busy : blank && shown.key === undefined;

  // Enter pressed ahead of the results opens what was typed for, not what was on show.
  useLayoutEffect(() => {
    const pressed = earlyEnter.current;
    if (!pressed || !ready) return;
    earlyEnter.current = null;
    if (pressed.key === key && selected) onOpen(selected, query, pressed.inReader);
  });

  const isFull = all.length >= Math.min(limit, MOST_RANKED);
  const onShow = { count: good(all).length, capped: isFull && !all.at(-1)?.weak };
  const total = (isFull && shown.total) || onShow;

  async function goodIds(everyId: boolean): Promise<number[]> {
    const more = await fetchMore({ query, filter, limit }, all, everyId);
    return [...good(all).map(({ id }) => id), ...more.ids];
  }

  const listed = useMemo(() => {
    const ids = hits.map(({ id }) => id);
    if (wholeKey.current !== key || !isFull) return new Set(ids);
    const { more } = shown;
    return more && more.ids.length === more.count ? new Set([...ids, ...more.ids]) : undefined;
  }, [shown.results, shown.more, hits.length]);

  return {
    query,
    total,
    listed,
    itemAt: (at) => all[at],
    itemsBetween: async (first, last) => all.slice(first, last + 1),
    everyId:
      blank || !current || total.count === 0
        ? undefined
        : () => {
            wholeKey.current = key;
            return goodIds(true);
          },
    async hitsOf(ids) {
      const byId = new Map(all.map((hit) => [hit.id, hit]));
      return [...(ids ?? (await goodIds(false)))].map((id) => byId.get(id) ?? { id });
    },
    hits,
    selected,
    index,
    busy,
    deep,
    retry,
    count: all.length,
    folded: all.length - hits.length,
    unfold: () => setUnfoldedKey(key),
    results: shown.results,
    error: current ? shown.error : undefined,
    deepen: () => setDeepKey(key),
    select(chosen) {
      if (chosen >= hits.length) setUnfoldedKey(key);
      // Before the first answer, a choice among the initial hits belongs to this query.
      setShown((old) => ({ key: blank ? key : undefined, ...old, chosen }));
    },
    openHit: (hit, inReader) => onOpen(hit, query, inReader),
    open(inReader) {
      if (!ready) earlyEnter.current = { key, inReader };
      else if (selected) onOpen(selected, query, inReader);
    },
  };
}
