// What an element's tag, role and names suggest that it is. A hint is only a suspicion: verdicts.ts
// tests it against what the element holds.

/**
 * `navigation` is declared by a tag or role, where `links` and `menu` are only names. A `margin`
 * stands beside the content, an `appeal` asks for consent or an address, and `trimming` is what a
 * publisher puts in and around an article.
 */
export type Hint =
  | "navigation"
  | "dialog"
  | "links"
  | "menu"
  | "teasers"
  | "advert"
  | "appeal"
  | "margin"
  | "comments"
  | "trimming";

function anyWord(words: string): RegExp {
  return new RegExp(` (?:${words.trim().split(/\s+/).join("|")})s? `);
}

function table(words: Partial<Record<Hint, string>>): Map<string, Hint> {
  const entries = Object.entries(words) as [Hint, string][];
  return new Map(
    entries.flatMap(([hint, all]) => all.split(" ").map((word) => [word, hint] as const)),
  );
}

const BY_ROLE = table({
  navigation: "navigation menu menubar search toolbar",
  dialog: "dialog alertdialog tooltip",
  margin: "banner",
});
const BY_TAG = table({
  navigation: "nav search",
  dialog: "dialog",
  menu: "menu",
  margin: "header footer aside",
  trimming: "figcaption form",
});
const BY_NAME: [Hint, RegExp][] = [
  ["teasers", anyWord("related recommended recommendation trending popular")],
  [
    "links",
    anyWord(`nav navbar navigation submenu breadcrumb toolbar pagination pager toc share sharing
      social skip`),
  ],
  ["menu", anyWord("menu")],
  ["advert", anyWord("ad advert advertisement advertising sponsor sponsored promo")],
  ["appeal", anyWord("cookie consent gdpr modal popup newsletter subscribe signup")],
  ["margin", anyWord("sidebar rail footer masthead contentinfo complementary")],
  ["comments", anyWord("comment commentlist disqus discussion respond replies")],
  [
    "trimming",
    anyWord(`caption credit byline author bio meta metadata date dateline timestamp tag category
      categories gallery slideshow carousel widget banner teaser cta copyright disclaimer disclosure login
      print next prev previous`),
  ],
];
const FOOTNOTES = anyWord("footnote endnote sidenote");
const CALL_OUT = anyWord("admonition callout note caution warning tip important");
/** A class such as `has-sidebar` or `tag-social` describes the content; it does not name it. */
const DESCRIPTIVE = /(?<!\S)(?:has|with|no|is|tag|category|format|status)[-_]\S*/g;
/** Documentation makes the ids of these from their own words. */
const NAMED_BY_TEXT = /^(h\d|dt)$/;

const MAX_KNOWN_NAMES = 5000;

interface Meaning {
  hint?: Hint;
  isFootnotes?: boolean;
  isCallOut?: boolean;
}

/** A page uses the same few classes over and over. */
const meanings = new Map<string, Meaning>();

function meaningOf(element: Element): Meaning {
  if (!element.hasAttributes()) return {};
  let names = element.getAttribute("class") ?? "";
  const id = element.getAttribute("id");
  const isOwnWords = (one: Element | null): boolean => NAMED_BY_TEXT.test(one?.localName ?? "");
  if (id === "comments" || (id && !isOwnWords(element) && !isOwnWords(element.firstElementChild)))
    names += ` ${id}`;
  if (element.role) names += ` ${element.role}`;
  let meaning = meanings.get(names);
  if (!meaning) {
    const parted = names.replace(DESCRIPTIVE, "").replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z]+/g, " ");
    const words = ` ${parted.toLowerCase()} `;
    const hint = BY_NAME.find(([, known]) => known.test(words))?.[0];
    meaning = { hint, isFootnotes: FOOTNOTES.test(words), isCallOut: CALL_OUT.test(words) };
    if (meanings.size > MAX_KNOWN_NAMES) meanings.clear();
    meanings.set(names, meaning);
  }
  return meaning;
}

export function hintOf(element: Element): Hint | undefined {
  const { localName: tag, role } = element;
  if (tag === "main" || tag === "body" || role === "main") return undefined;
  const declared = role ? BY_ROLE.get(role) : undefined;
  const byTag = BY_TAG.get(tag);
  if (declared || byTag === "navigation" || byTag === "dialog") return declared ?? byTag;
  const named = meaningOf(element).hint;
  return (tag === "footer" && named === "trimming" ? undefined : named) ?? byTag;
}

export function isFootnotes(element: Element): boolean {
  if (meaningOf(element).isFootnotes) return true;
  const isMargin = element.localName === "footer" || element.localName === "aside";
  return (
    isMargin && element.querySelector("li[id^=fn], li[id*=note], [role=doc-backlink]") !== null
  );
}

export function isCallOut(element: Element): boolean {
  return meaningOf(element).isCallOut === true;
}

const ARTICLE_MARKS = `meta[property="og:type"][content=article i], meta[property^="article:"],
  [itemprop=articleBody], [itemtype$=Article], [itemtype$=BlogPosting], .hentry, .h-entry`;

/** What the page tells search engines that it is. */
export function declaredKind(document: Document): "article" | "discussion" | undefined {
  const scripts = document.querySelectorAll('script[type="application/ld+json"]');
  const data = [...scripts].map((script) => script.textContent).join();
  const isDiscussion =
    /"(DiscussionForumPosting|QAPage)"/.test(data) ||
    document.querySelector("[itemtype$=DiscussionForumPosting], [itemtype$=QAPage]");
  if (isDiscussion) return "discussion";
  const isArticle =
    /"(\w*Article|BlogPosting)"/.test(data) || document.querySelector(ARTICLE_MARKS);
  return isArticle ? "article" : undefined;
}
