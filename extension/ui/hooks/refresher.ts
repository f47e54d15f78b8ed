// Limits how often a view loads again.

import type { CodedError } from "../../generated/protocol.ts";
import { isPassing } from "../../shared/messages.ts";

const REST_MS = 250;
const LONGEST_REST_MS = 2000;
const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 60_000;

/** Resolves to its failure, if it has one. */
type Load = (stopped: AbortSignal) => Promise<CodedError | undefined>;

export interface Refresher {
  refresh: () => void;
  stop: () => void;
}

/**
 * Runs `load` now and after each `refresh`, one run at a time with a rest between runs, so that
 * the stream of events from an import costs a view a few requests a second at most.
 * A load that went unanswered is run again, less and less often.
 */
export function startRefresher(load: Load): Refresher {
  const control = new AbortController();
  let running = false;
  let wanted = false;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let retryDelay = FIRST_RETRY_MS;

  async function refresh(): Promise<void> {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted && !control.signal.aborted) {
      wanted = false;
      const started = performance.now();
      clearTimeout(retry);
      const failure = await load(control.signal);
      if (failure && isPassing(failure)) retry = setTimeout(refresh, retryDelay);
      retryDelay = failure ? Math.min(2 * retryDelay, LONGEST_RETRY_MS) : FIRST_RETRY_MS;
      // A slow load that is already out of date leaves the engine as much time as it took.
      const rest = wanted ? Math.min(performance.now() - started, LONGEST_REST_MS) : 0;
      await new Promise((resolve) => setTimeout(resolve, Math.max(rest, REST_MS)));
    }
    running = false;
  }

  void refresh();
  return { refresh, stop: () => control.abort() };
}
