// State that lives outside any component.

import { useLayoutEffect, useState } from "preact/hooks";

/** One value that any code may set and any component may follow. */
export class Store<T> {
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

export function useStore<T>(store: Store<T>): T {
  const [, rerender] = useState(store.value);
  useLayoutEffect(() => {
    rerender(store.value);
    return store.subscribe(rerender);
  }, [store]);
  return store.value;
}
