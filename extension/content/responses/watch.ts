// Copies the bodies of chosen responses that a page fetches for itself. It runs in the page's
// world, makes no request, reads no header, and lets the page have what it would have had.

type IsWanted = (address: URL) => boolean;
type OnBody = (address: URL, body: string) => void;

function wantedAddress(target: unknown, isWanted: IsWanted): URL | undefined {
  const spelling = target instanceof Request ? target.url : target;
  if (typeof spelling !== "string" && !(spelling instanceof URL)) return undefined;
  const address = URL.parse(spelling, document.baseURI);
  return address?.origin === location.origin && isWanted(address) ? address : undefined;
}

/** A fault of ours must never be the page's. */
function quietly<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}

function watchFetch(isWanted: IsWanted, onBody: OnBody): void {
  globalThis.fetch = new Proxy(globalThis.fetch, {
    apply(fetch, self, args): Promise<Response> {
      const answer: Promise<Response> = Reflect.apply(fetch, self, args);
      const address = quietly(() => wantedAddress(args[0], isWanted));
      if (!address) return answer;
      // The page gets this promise, so a failure that it does not handle is still reported to it.
      return answer.then((response) => {
        const body = quietly(() => (response.ok ? response.clone().text() : undefined));
        body?.then((text) => onBody(address, text)).catch(() => {});
        return response;
      });
    },
  });
}

function watchXhr(isWanted: IsWanted, onBody: OnBody): void {
  function onLoad(this: XMLHttpRequest): void {
    quietly(() => {
      // The object may have been opened again since.
      const address = this.status === 200 && wantedAddress(this.responseURL, isWanted);
      if (!address) return;
      const body = this.responseType === "json" ? JSON.stringify(this.response) : this.response;
      if (typeof body === "string") onBody(address, body);
    });
  }
  const { prototype } = XMLHttpRequest;
  prototype.open = new Proxy(prototype.open, {
    apply(open, self: XMLHttpRequest, args): void {
      Reflect.apply(open, self, args);
      quietly(() => wantedAddress(args[1], isWanted) && self.addEventListener("load", onLoad));
    },
  });
}

/** `onBody` runs in a task of its own, after the page has had its answer. */
export function watchResponses(isWanted: IsWanted, onBody: OnBody): void {
  const later: OnBody = (address, body) => setTimeout(() => quietly(() => onBody(address, body)));
  watchFetch(isWanted, later);
  watchXhr(isWanted, later);
}
