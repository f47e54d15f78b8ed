// Draws the blocks into which the engine has parsed a text.

import type { ComponentChild, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Block, Run } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { Icon } from "../kit/icon.tsx";
import { isWebUrl } from "../search/open.ts";
import { CopyCode } from "./copy-code.tsx";
import "./blocks.css";

const LONG_CELL_CHARS = 40;

type LinkRenderer = (href: string, content: ComponentChild) => ComponentChild;

function webLink(href: string, content: ComponentChild): ComponentChild {
  if (!isWebUrl(href)) return content;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {content}
    </a>
  );
}

/** Stored text or a model's reply. It builds only the elements named here, never from markup. */
export function Blocks(props: { blocks: Block[]; renderLink?: LinkRenderer }): VNode {
  const { blocks, renderLink = webLink } = props;
  const drawn = useMemo(() => blocks.map((each) => block(each, renderLink)), [blocks, renderLink]);
  return <div class="prose">{drawn}</div>;
}

function block(shown: Block, renderLink: LinkRenderer): VNode {
  const inner = (blocks: Block[]): VNode[] => blocks.map((each) => block(each, renderLink));
  const text = (runs: Run[]): ComponentChild[] => runs.map((each) => run(each, renderLink));
  switch (shown.type) {
    case "paragraph":
      return (
        <p dir="auto" data-start={shown.start}>
          {text(shown.runs)}
        </p>
      );
    case "heading": {
      // The view's own title is the only first-level heading.
      const Heading = shown.level <= 2 ? "h2" : "h3";
      return (
        <Heading dir="auto" data-start={shown.start}>
          {text(shown.runs)}
        </Heading>
      );
    }
    case "code":
      return (
        <pre data-start={shown.start} data-language={shown.language || undefined}>
          <code>{text(shown.runs)}</code>
          <CopyCode runs={shown.runs} />
        </pre>
      );
    case "quote":
      return <blockquote>{inner(shown.blocks)}</blockquote>;
    case "list": {
      const entries = shown.entries.map((entry, at) => <li key={at}>{inner(entry)}</li>);
      return shown.first === null ? <ul>{entries}</ul> : <ol start={shown.first}>{entries}</ol>;
    }
    case "table":
      return (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
        <section class="table-frame" tabIndex={0} aria-label={t("readerTable")}>
          <table data-start={shown.start}>
            <tbody>{shown.rows.map((cells, row) => tableRow(cells, row, text))}</tbody>
          </table>
        </section>
      );
    case "post":
      return (
        <div
          class="post"
          data-reply={shown.level > 0 || undefined}
          style={{ "--level": shown.level }}
        >
          {inner(shown.blocks)}
        </div>
      );
    case "moment":
      return (
        <div class="moment">
          <span class="moment-time">
            {shown.link ? renderLink(shown.link, shown.time) : shown.time}
          </span>
          {inner(shown.blocks)}
        </div>
      );
    case "rule":
      return <hr />;
    case "secondary":
      return (
        <details class="secondary">
          <summary>{t("readerSecondary")}</summary>
          {inner(shown.blocks)}
        </details>
      );
  }
}

/** Such a cell is given some width, or a crowded table would leave it one word a line. */
function isLong(cell: Run[]): boolean {
  return cell.reduce((chars, { text }) => chars + text.length, 0) > LONG_CELL_CHARS;
}

function tableRow(
  cells: Run[][],
  index: number,
  text: (runs: Run[]) => ComponentChild,
): VNode | null {
  if (cells.length === 0) return null;
  const Cell = index === 0 ? "th" : "td";
  return (
    <tr>
      {cells.map((cell, at) => (
        <Cell key={at} dir="auto" data-long={isLong(cell) || undefined}>
          {text(cell)}
        </Cell>
      ))}
    </tr>
  );
}

function run(
  { text, marked, code, emphasis, strong, struck, task, link }: Run,
  renderLink: LinkRenderer,
): ComponentChild {
  if (task !== undefined) {
    return (
      <span class="task" role="img" aria-label={t(task ? "readerTaskDone" : "readerTask")}>
        {task && <Icon name="check" size={11} />}
      </span>
    );
  }
  let content: ComponentChild = text;
  if (marked) content = <mark>{content}</mark>;
  if (code) content = <code>{content}</code>;
  if (emphasis) content = <em>{content}</em>;
  if (strong) content = <strong>{content}</strong>;
  if (struck) content = <s>{content}</s>;
  return link ? renderLink(link, content) : content;
}
