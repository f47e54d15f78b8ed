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

export function routeOf({ routes }: Site, { pathname, search }: Address = location): Route {
  if (pathname.match(routes.blank)) return { kind: "blank" };
  const listed = pathname.match(routes.chat)?.slice(1).find(Boolean);
  if (listed) return { kind: "chat", chat: listed, hasId: true };
  if (pathname.match(ROUTE_SIGNS.blank)) return { kind: "blank" };
  if (/^(\/u\/\d+)?\/share\//.test(pathname)) return { kind: "shared" };
  if (pathname.match(ROUTE_SIGNS.page)) return { kind: "page" };
  const id = pathname.match(ROUTE_SIGNS.id)?.[1];
  if (id) return { kind: "unlisted", chat: id, hasId: true };
  const address = `${pathname}?${search.slice(1)}`;
  return address.match(ROUTE_SIGNS.named) ? { kind: "unlisted", chat: address } : { kind: "page" };
}

export function isTemporary({ temporaryMarker }: Site): boolean {
  const set = [...new URLSearchParams(location.search)].filter(([, value]) => value !== "false");
  const words = [...location.pathname.split("/"), ...set.map(([name]) => name)];
  return (
    words.some((word) => word.match(ROUTE_SIGNS.temporary)) ||
    (!!temporaryMarker && !!document.querySelector(temporaryMarker))
  );
}
