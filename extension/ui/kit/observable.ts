// State that lives outside any component.

import { useLayoutEffect, useState } from "preact/hooks";

/** One value that any code may set and any component may follow. */
export class Observable<T> {
  readonly #listeners = new Set<(value: T) => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    for (const listener of this.#listeners) listener(value);
  }

  subscribe(listener: (value: T) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

export function useObservable<T>(observable: Observable<T>): T {
  const [, rerender] = useState(observable.value);
  useLayoutEffect(() => {
    rerender(observable.value);
    return observable.subscribe(rerender);
  }, [observable]);
  return observable.value;
}
