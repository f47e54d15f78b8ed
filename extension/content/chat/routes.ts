// What the address of a chat site's page says that it is. The engine reads the same patterns.

import { ROUTE_SIGNS } from "../../generated/protocol.ts";
import type { Site } from "./site.ts";

type Address = Pick<URL, "pathname" | "search">;

export interface Route {
  /** A `blank` chat has no address yet. An `unlisted` route may be a chat's, if it shows one. */
  kind: "chat" | "unlisted" | "blank" | "shared" | "page";
  /** What tells its chat from others. */
  chat?: string;
  /** Whether that is an id, rather than the whole address. */
  hasId?: boolean;
}

export function routeOf({ routes, hosts }: Site, { pathname, search }: Address = location): Route {
  if (pathname.match(routes.blank)) return { kind: "blank" };
  const listed = pathname.match(routes.chat)?.slice(1).find(Boolean);
  if (listed) return { kind: "chat", chat: listed, hasId: true };
  if (pathname.match(ROUTE_SIGNS.blank)) return { kind: "blank" };
  if (pathname.match(routes.public)) return { kind: "shared" };
  if (pathname.match(ROUTE_SIGNS.page)) return { kind: "page" };
  // The engine takes chats from a named host on the listed route alone.
  if (hosts.length === 0) return { kind: "page" };
  const id = pathname.match(ROUTE_SIGNS.id)?.[1];
  if (id) return { kind: "unlisted", chat: id, hasId: true };
  const address = `${pathname}?${search.slice(1)}`;
  return address.match(ROUTE_SIGNS.named) ? { kind: "unlisted", chat: address } : { kind: "page" };
}

/** The chats that the site's own responses call temporary, though their addresses look lasting. */
export const temporaryChats = new Set<string | undefined>();

export function isTemporary(site: Site): boolean {
  const { temporaryMarker } = site;
  const set = [...new URLSearchParams(location.search)].filter(([, value]) => value !== "false");
  const words = [
    ...location.pathname.split("/"),
    location.hash.slice(1),
    ...set.map(([name]) => name),
  ];
  return (
    temporaryChats.has(routeOf(site).chat) ||
    words.some((word) => word.match(ROUTE_SIGNS.temporary)) ||
    (!!temporaryMarker && !!document.querySelector(temporaryMarker))
  );
}
