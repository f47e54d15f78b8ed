// A view's query and filters, as the engine's filter and as an address.

import type { Filter, Kind } from "../../generated/protocol.ts";
import { DAY_MS } from "../kit/index.ts";
import { route } from "../search/index.ts";

/** The time ranges on offer, in days. */
export const RANGES: readonly number[] = [1, 7, 30, 90, 365];
export const KINDS: readonly Kind[] = ["page", "conversation", "locus", "visit"];

/** What the user has asked to see. */
export interface View extends Pick<Filter, "kind" | "site" | "tag" | "room"> {
  q: string;
  /** One of `RANGES`; any time if left out. */
  days?: number;
}

export const UNFILTERED: Omit<View, "q"> = {
  kind: undefined,
  site: undefined,
  tag: undefined,
  room: undefined,
  days: undefined,
};

export function isFiltered({ q: _, ...filters }: View): boolean {
  return Object.values(filters).some((value) => value !== undefined);
}

export function filterOf(view: View, project: number | undefined, now: number): Filter {
  const { kind, site, tag, room, days } = view;
  return { project, kind, site, tag, room, after: days && now - days * DAY_MS };
}

export function viewRoute(view: View, scope?: "all"): string {
  return route("search", { ...view, scope });
}

export function wholeNumber(text: string | null | undefined): number | undefined {
  return text && /^\d{1,9}$/.test(text) ? Number(text) : undefined;
}

export function viewFrom(parameters: URLSearchParams): View {
  return {
    q: parameters.get("q") ?? "",
    kind: KINDS.find((kind) => kind === parameters.get("kind")),
    site: parameters.get("site") ?? undefined,
    tag: parameters.get("tag") ?? undefined,
    room: wholeNumber(parameters.get("room")),
    days: RANGES.find((days) => days === wholeNumber(parameters.get("days"))),
  };
}
