import type { VNode } from "preact";
import type { Filter } from "../../generated/protocol.ts";

export const Ask = (): VNode | null => null;
export const DeepSearch = (_: { query: string; filter: Filter }): VNode | null => null;
export const ProviderSettings = (): VNode | null => null;
export const Summaries = (_: { filter: Filter }): VNode | null => null;
export const useProviderOn = (): boolean => false;
