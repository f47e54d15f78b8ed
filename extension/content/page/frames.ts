// Finds the documents of a page's same-origin frames.

export const TEXT_TYPES = /^text\/(html|plain|markdown)$|xhtml/;
/** A smaller frame is there to count visits or to carry messages. */
const MIN_FRAME_PIXELS = 16;
const MAX_FRAMES = 40;

export function isFrame({ localName }: Element): boolean {
  return localName === "iframe" || localName === "frame";
}

export function isErrorPage(view: Window | null): boolean {
  const [load] = view?.performance.getEntriesByType("navigation") ?? [];
  return ((load as PerformanceNavigationTiming | undefined)?.responseStatus ?? 0) >= 400;
}

/** A frame of another origin has none. */
function documentOf(frame: Element): Document | null {
  return (frame as HTMLIFrameElement).contentDocument;
}

/** The frame's document, if it shows text that is the site's and not the user's own writing. */
export function readableDocument(frame: Element): Document | undefined {
  const inner = documentOf(frame);
  if (!inner?.body || inner.body.isContentEditable) return undefined;
  if (!TEXT_TYPES.test(inner.contentType) || isErrorPage(inner.defaultView)) return undefined;
  return Math.min(frame.clientWidth, frame.clientHeight) >= MIN_FRAME_PIXELS ? inner : undefined;
}

/** Those of `top`'s frames, and of theirs. */
export function framedDocuments(top: Document): Document[] {
  const documents = [top];
  for (const outer of documents) {
    for (const frame of outer.querySelectorAll("iframe, frame")) {
      const inner = documentOf(frame);
      if (inner && documents.length <= MAX_FRAMES) documents.push(inner);
    }
  }
  return documents.slice(1);
}
