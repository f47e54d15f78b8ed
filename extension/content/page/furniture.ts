// Recognises the parts of a page that surround its content, by the names that sites give them.

/**
 * `furniture` is never content. `trimming` is what a publisher puts in and around an article, and
 * `comments` what readers add below it; on any other page both may be the point.
 */
export type Part = "furniture" | "trimming" | "comments";

function anyWord(words: string): RegExp {
  return new RegExp(` (?:${words.trim().split(/\s+/).join("|")})s? `);
}

const FURNITURE_WORDS = anyWord(`nav navbar navigation menu submenu breadcrumb sidebar rail footer
  masthead toolbar pagination pager toc cookie consent gdpr modal popup ad advert advertisement
  advertising sponsor sponsored promo newsletter subscribe signup share sharing social related
  recommended recommendation trending popular skip`);
const TRIMMING_WORDS = anyWord(`caption credit byline author bio meta metadata date dateline
  timestamp tag category categories gallery slideshow carousel widget banner teaser cta copyright
  disclaimer disclosure login print next prev previous`);
const COMMENT_WORDS = anyWord("comment commentlist disqus discussion respond replies");
/** A class such as `has-sidebar` or `tag-social` describes the content; it does not name it. */
const DESCRIPTIVE = /(?<!\S)(?:has|with|no|is|tag|category|format|status)[-_]\S*/g;

const FURNITURE_TAGS = new Set(["nav", "footer", "dialog", "menu", "search"]);
const FURNITURE_ROLES = anyWord(`navigation banner contentinfo complementary dialog alertdialog
  menu menubar search toolbar tooltip`);
const TRIMMING_TAGS = new Set(["aside", "header", "figcaption", "form"]);

/** Documentation makes ids from its headings, so "#sharing" may be a chapter. */
function namesOf(element: Element): string {
  const isChapter =
    /^h\d$/.test(element.localName) || /^h\d$/.test(element.firstElementChild?.localName ?? "");
  const id = isChapter && element.id !== "comments" ? "" : element.id;
  const names = `${id} ${element.getAttribute("class") ?? ""}`.replace(DESCRIPTIVE, "");
  return ` ${names.replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z]+/g, " ").toLowerCase()} `;
}

export function partOf(element: Element): Part | undefined {
  const tag = element.localName;
  if (tag === "main" || tag === "body" || element.role === "main") return undefined;
  if (FURNITURE_TAGS.has(tag) || FURNITURE_ROLES.test(` ${element.role} `)) return "furniture";
  const names = namesOf(element);
  if (FURNITURE_WORDS.test(names)) return "furniture";
  if (COMMENT_WORDS.test(names)) return "comments";
  // Inside the content these are its heading and its call-outs.
  const framesPage = tag === "header" || tag === "aside";
  if (framesPage && !element.closest("article, main, section, [role=main]")) return "furniture";
  return TRIMMING_TAGS.has(tag) || TRIMMING_WORDS.test(names) ? "trimming" : undefined;
}

const ARTICLE_MARKS = `meta[property="og:type"][content=article i], meta[property^="article:"],
  [itemprop=articleBody], [itemtype$=Article], [itemtype$=BlogPosting], .hentry, .h-entry`;

/** Whether the page says that it is an article, and not a discussion. */
export function declaresArticle(document: Document): boolean {
  const scripts = document.querySelectorAll('script[type="application/ld+json"]');
  const data = [...scripts].map((script) => script.textContent).join();
  const isDiscussion =
    /"(DiscussionForumPosting|QAPage)"/.test(data) ||
    document.querySelector("[itemtype$=DiscussionForumPosting], [itemtype$=QAPage]");
  return (
    !isDiscussion &&
    (/"(\w*Article|BlogPosting)"/.test(data) || !!document.querySelector(ARTICLE_MARKS))
  );
}
