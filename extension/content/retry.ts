// Tries a delivery again, less and less often, and whenever the tab is shown or hidden.

const FIRST_DELAY_MS = 1000;
const MAX_DELAY_MS = 60_000;

export class Retry {
  private delay = FIRST_DELAY_MS;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private due = false;

  constructor(
    private readonly attempt: () => void,
    signal: AbortSignal,
  ) {
    document.addEventListener("visibilitychange", () => this.due && attempt(), { signal });
  }

  later(): void {
    this.due = true;
    clearTimeout(this.timer);
    // Hidden tabs would keep the engine awake through a long pause.
    if (document.hidden && this.delay === MAX_DELAY_MS) return;
    this.timer = setTimeout(this.attempt, this.delay);
    this.delay = Math.min(this.delay * 2, MAX_DELAY_MS);
  }

  reset(): void {
    clearTimeout(this.timer);
    this.due = false;
    this.delay = FIRST_DELAY_MS;
  }
}
