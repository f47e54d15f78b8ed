import type { ComponentChild, VNode } from "preact";
import type { Block, Run } from "../../generated/protocol.ts";
import { isWebUrl } from "../search/open.ts";
import "./blocks.css";

/** Stored text or a model's reply. It builds only the elements named here, never from markup. */
export function Blocks({ blocks }: { blocks: Block[] }): VNode {
  return <div class="prose">{blocks.map(block)}</div>;
}

function block(shown: Block): VNode {
  switch (shown.type) {
    case "paragraph":
      return (
        <p dir="auto" data-start={shown.start}>
          {shown.runs.map(run)}
        </p>
      );
    case "heading": {
      // The view's own title is the only first-level heading.
      const Heading = shown.level <= 2 ? "h2" : "h3";
      return (
        <Heading dir="auto" data-start={shown.start}>
          {shown.runs.map(run)}
        </Heading>
      );
    }
    case "code":
      return (
        <pre data-start={shown.start} data-language={shown.language || undefined}>
          <code>{shown.runs.map(run)}</code>
        </pre>
      );
    case "quote":
      return <blockquote>{shown.blocks.map(block)}</blockquote>;
    case "list": {
      const entries = shown.entries.map((entry, at) => <li key={at}>{entry.map(block)}</li>);
      return shown.first === null ? <ul>{entries}</ul> : <ol start={shown.first}>{entries}</ol>;
    }
    case "table":
      return (
        <table data-start={shown.start}>
          <tbody>{shown.rows.map(tableRow)}</tbody>
        </table>
      );
    case "rule":
      return <hr />;
  }
}

function tableRow(cells: Run[][], index: number): VNode {
  const Cell = index === 0 ? "th" : "td";
  return (
    <tr>
      {cells.map((cell, at) => (
        <Cell key={at} dir="auto">
          {cell.map(run)}
        </Cell>
      ))}
    </tr>
  );
}

function run({ text, marked, code, emphasis, strong, link }: Run): ComponentChild {
  let content: ComponentChild = text;
  if (marked) content = <mark>{content}</mark>;
  if (code) content = <code>{content}</code>;
  if (emphasis) content = <em>{content}</em>;
  if (strong) content = <strong>{content}</strong>;
  if (!link || !isWebUrl(link)) return content;
  return (
    <a href={link} target="_blank" rel="noreferrer">
      {content}
    </a>
  );
}
