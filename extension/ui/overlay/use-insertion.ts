// Hands the chosen hits' passages to the page, which is the only way stored text gets there.

import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../../shared/i18n.ts";
import { contextOf, type Hits, SIZES, type Size } from "../context/index.ts";
import type { Host } from "./host.ts";

/** What is still being fetched when the query changes or the overlay closes is dropped. */
export function useInsertion(host: Host | undefined, query: string, size: Size) {
  const pending = useRef<symbol>(null);
  useLayoutEffect(
    () => () => {
      pending.current = null;
    },
    [query],
  );
  return async (hits: Hits): Promise<void> => {
    if (pending.current) return;
    const own = Symbol();
    pending.current = own;
    try {
      const { markdown, items } = await contextOf(hits, SIZES[size]);
      if (pending.current !== own) return;
      if (items === 0) throw new Error(t("contextNothing"));
      host?.send({ type: "insert", text: markdown });
    } finally {
      if (pending.current === own) pending.current = null;
    }
  };
}
