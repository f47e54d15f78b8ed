import type { VNode } from "preact";
import type { Filter } from "../../generated/protocol.ts";

export const PageStatus = (): VNode | null => null;
export const HeldBanner = (): VNode | null => null;
export const ForgetDialog = (_: {
  ids?: number[];
  query?: string;
  filter?: Filter;
  onClose: () => void;
}): VNode | null => null;
export const CaptureSettings = (): VNode | null => null;
export const RulesSettings = (): VNode | null => null;
export const RetentionSettings = (): VNode | null => null;
export const StorageSettings = (): VNode | null => null;
