// What a forum's rule must say. `core/urls/threads.rs` knows the same addresses.

export interface Post {
  /** The site's own, or on a site that counts a thread's posts its number. */
  id: string | number | null | undefined;
  author: string | null | undefined;
  /** A timestamp, or milliseconds. */
  time: string | null | undefined;
  element: Element;
  body: Element | undefined;
  /** The id of the post that it answers, unless that is the opening one. */
  parent?: string | null;
  /** Whom it answers, where the site says only that. */
  addressee?: string;
  /** The address that an opening post submits. */
  link?: string | null;
  isAccepted?: boolean;
}

export interface Forum {
  /** Names the thread that an address leads to. */
  threadAt(url: URL): string | undefined;
  /** Whether an app is showing another thread than its address names. */
  showsAnother?(thread: string): boolean;
  /** In the page's order. */
  posts(): Iterable<Post>;
  title?(): string | null | undefined;
  /** Selects the counters and controls inside a post's body. */
  skips?: string;
  /** Selects where the user's unsent writing is shown. */
  drafts: string;
}

/** The first match in `post` that is not in another of `parts`, such as a reply inside it. */
export function own(post: Element, selector: string, parts: string): Element | undefined {
  return [...post.querySelectorAll(selector)].find((it) => it.closest(parts) === post);
}
