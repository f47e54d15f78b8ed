// Comparing the addresses that one tab shows in turn.

/** A route such as `#/inbox` is always another page. Of other fragments, only the text tells. */
export function routeOf(address: string): string {
  return address.replace(/#(?![/!]).*/, "");
}

/** Whether two addresses differ at most in their queries and the place in the page. */
export function samePath(one: string, other: string): boolean {
  const path = (address: string): string => routeOf(address).replace(/\?[^#]*/g, "");
  return path(one) === path(other);
}
