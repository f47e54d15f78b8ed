const REST_MS = 250;
const LONGEST_REST_MS = 2000;

export interface Refresher {
  refresh: () => void;
  stop: () => void;
}

/**
 * Runs `load` now and after each `refresh`, one run at a time with a rest between runs, so that
 * the stream of events from an import costs a view a few requests a second at most.
 */
export function startRefresher(load: (stopped: AbortSignal) => Promise<void>): Refresher {
  const control = new AbortController();
  let running = false;
  let wanted = false;

  async function refresh(): Promise<void> {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted && !control.signal.aborted) {
      wanted = false;
      const started = performance.now();
      await load(control.signal);
      // A slow load that is already out of date leaves the engine as much time as it took.
      const rest = wanted ? Math.min(performance.now() - started, LONGEST_REST_MS) : 0;
      await new Promise((resolve) => setTimeout(resolve, Math.max(rest, REST_MS)));
    }
    running = false;
  }

  void refresh();
  return { refresh, stop: () => control.abort() };
}
