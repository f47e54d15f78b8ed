// The search engines beside whose results the archive's hits can stand.

const GOOGLE_ENDINGS = `com ca co.uk ie com.au co.nz co.in co.za de at ch fr be nl es pt it pl cz
  se no dk fi com.tr com.ua com.br com.mx com.ar co.jp co.kr com.tw com.hk com.sg co.id`;

/** Each host's paths of results, and the parameter that holds the query. */
const ENGINES = new Map<string, { paths: string[]; parameter?: string }>([
  ...GOOGLE_ENDINGS.split(/\s+/).map((ending): [string, { paths: string[] }] => [
    `www.google.${ending}`,
    { paths: ["/search"] },
  ]),
  ["www.bing.com", { paths: ["/search"] }],
  ["duckduckgo.com", { paths: ["/"] }],
  ["search.brave.com", { paths: ["/search"] }],
  ["www.ecosia.org", { paths: ["/search"] }],
  ["kagi.com", { paths: ["/search"] }],
  ["www.qwant.com", { paths: ["/"] }],
  ["www.startpage.com", { paths: ["/sp/search", "/do/search"], parameter: "query" }],
  ["search.yahoo.com", { paths: ["/search"], parameter: "p" }],
]);
const MOST_CHARS = 500;

export const SEARCH_ENGINES = { origins: [...ENGINES.keys()].map((host) => `https://${host}/*`) };

/** `null` unless `address` is a page of results. */
export function webSearchIn(address: string): string | null {
  if (!URL.canParse(address)) return null;
  const { protocol, host, pathname, searchParams } = new URL(address);
  const engine = protocol === "https:" ? ENGINES.get(host) : undefined;
  // Yahoo puts parameters in the path too.
  if (!engine?.paths.includes(pathname.replace(/;.*/, ""))) return null;
  const query = searchParams.get(engine.parameter ?? "q")?.trim() ?? "";
  return [...query].slice(0, MOST_CHARS).join("") || null;
}
