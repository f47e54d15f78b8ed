// Decides how an element takes part in the text: not at all, within a line, or as a block.

export type Flow = "unread" | "control" | "inline" | "initial" | "cell" | "block";

const NO_TEXT = new Set(
  "script style noscript template svg canvas object video audio img picture rt datalist output".split(
    " ",
  ),
);
/** Some code editors take keys in a hidden field and draw the text in plain elements. */
const EDITABLE = `[contenteditable]:not([contenteditable=false]), [role=textbox], [role=searchbox],
  .monaco-editor, .CodeMirror, .ace_editor, .xterm`;
/** Where a person writes. */
export const FIELDS = `${EDITABLE}, textarea, input:not([type]),
  input:is([type=text], [type=email], [type=search], [type=password], [type=tel])`;
const CONTROL_TAGS = new Set(["input", "textarea", "select", "button"]);
const FOR_SCREEN_READERS = ".sr-only, .visually-hidden, .screen-reader-text";
const PERMALINKS_AND_LINE_NUMBERS = ".headerlink, .mw-editsection, .linenos, .line-number";
const SPECIAL = `${EDITABLE}, ${FOR_SCREEN_READERS}, ${PERMALINKS_AND_LINE_NUMBERS}`;
/** Hidden, but one click away. */
const FOLDED = "[role=tabpanel], [hidden=until-found], .tabbed-block, .tab-pane";
const MATHML = "http://www.w3.org/1998/Math/MathML";
/** Longer text for screen readers says something of its own. */
const MAX_LABEL_CHARS = 60;

/** The text of an element that holds little else than one piece of it. */
function loneText(element: Element): string {
  let inner: Element | null = element;
  for (; inner; inner = inner.firstElementChild)
    if (inner.childNodes.length > 3 || inner.childElementCount > 1) return "";
  return element.textContent.trim();
}

/** One letter, perhaps after an opening quotation mark. */
function isInitial(text: string): boolean {
  return text !== "" && text.length <= 3 && /^\p{P}?\p{L}\p{M}?$/u.test(text);
}

function beginsWord({ nextSibling }: Element): boolean {
  return /^\p{Ll}/u.test(nextSibling?.nodeValue ?? "");
}

/** A floated word or letter is drawn as a block, but begins the line beside it. */
function floatedFlow(element: Element): Flow {
  const text = loneText(element);
  if (isInitial(text)) return "initial";
  const opensLine = element.localName === "span" && !element.previousSibling?.textContent?.trim();
  const goesOn = !!element.nextSibling?.nodeValue?.trim();
  return opensLine && goesOn && /^\p{P}?\p{L}+$/u.test(text) ? "inline" : "block";
}

/** The letter that a picture stands for at the start of a word. */
export function pictureInitial(element: Element): string {
  const alt = element.localName === "img" ? (element.getAttribute("alt") ?? "") : "";
  return alt.length === 1 && isInitial(alt) && beginsWord(element) ? alt : "";
}

function neighbours({ previousElementSibling, nextElementSibling }: Element): Element[] {
  return [previousElementSibling, nextElementSibling].filter((other) => other !== null);
}

/** It says for a screen reader what its neighbour shows, and is read in its place. */
function isSpokenCopy(element: Element): boolean {
  const shows = (other: Element): boolean =>
    other.ariaHidden === "true" && /[\p{L}\p{N}]/u.test(other.textContent);
  return neighbours(element).some(shows);
}

/** What screen readers are spared is an icon or a copy, unless nothing else has its letters. */
function isOnlyCopy(element: Element): boolean {
  const text = loneText(element);
  const isCopy = (other: Element): boolean =>
    other.matches(FOR_SCREEN_READERS) || (other.ariaHidden !== "true" && loneText(other) === text);
  if (text === "" || neighbours(element).some(isCopy)) return false;
  const parent = element.parentElement;
  const label = parent?.matches("a, button") ? null : parent?.ariaLabel;
  return (isInitial(text) && beginsWord(element)) || !!label?.includes(text);
}

function isOrnament(element: Element): boolean {
  const text = element.textContent.trim();
  return !/\p{L}/u.test(text) || (text.startsWith("[") && text.length <= MAX_LABEL_CHARS);
}

/** Whether it is worth asking for the element's style. */
export function mayHoldText(element: Element): boolean {
  return !NO_TEXT.has(element.localName);
}

export function flowOf(element: Element, style: CSSStyleDeclaration, inHeading: boolean): Flow {
  const { display } = style;
  if (display === "none" && !element.matches(FOLDED)) return "unread";
  const tag = element.localName;
  // An accordion's headings are buttons.
  if (CONTROL_TAGS.has(tag) && !(tag === "button" && inHeading)) return "control";
  if (element.hasAttributes() && element.matches(SPECIAL)) {
    if (element.matches(EDITABLE)) return "control";
    if (element.matches(FOR_SCREEN_READERS)) {
      if (isSpokenCopy(element)) return "inline";
      if (element.textContent.trim().length <= MAX_LABEL_CHARS) return "unread";
    } else if (isOrnament(element)) return "unread";
  }
  if (display === "table-cell") return "cell";
  const inline = /^(inline|contents|math|ruby)/.test(display) || element.namespaceURI === MATHML;
  if (!inline && tag === "span" && style.position === "absolute" && isSpokenCopy(element))
    return "inline";
  const flow = inline ? "inline" : style.float === "none" ? "block" : floatedFlow(element);
  const isSpared = flow !== "block" && element.ariaHidden === "true" && display !== "contents";
  return isSpared && !isOnlyCopy(element) ? "unread" : flow;
}
