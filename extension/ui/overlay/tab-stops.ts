// Keeps Tab within the overlay's frame. Past its ends lie the page and the browser's toolbar.

export function wrapTab(event: KeyboardEvent): void {
  const stops = [...document.querySelectorAll<HTMLElement>("a, button, input, [tabindex]")].filter(
    (stop) => stop.tabIndex >= 0 && !stop.matches(":disabled") && stop.checkVisibility(),
  );
  const [end, otherEnd] = event.shiftKey ? [stops[0], stops.at(-1)] : [stops.at(-1), stops[0]];
  if (event.target !== end && event.target !== document.body) return;
  event.preventDefault();
  otherEnd?.focus();
}
