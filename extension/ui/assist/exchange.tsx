// What came of one question: an answer, a refusal, a deep search or a summary.

import type { ComponentChild, VNode } from "preact";
import type { Exchange, Findings, Written } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { forPeople } from "../../shared/refusals.ts";
import { CopyAsContext } from "../context/index.ts";
import { Banner, Button, plural } from "../kit/index.ts";
import { Blocks } from "../reader/blocks.tsx";
import { showCandidates, showSent } from "./dialogs.tsx";
import { isRunning } from "./hooks.ts";
import { SourceLink, SourceList } from "./sources.tsx";

interface Props {
  exchange: Exchange;
  /** Elsewhere, the search's own hits are already on screen. */
  inLog?: boolean;
}

export function ExchangeView({ exchange, inLog }: Props): VNode {
  const { outcome, question, stage, problem, model } = exchange;
  const candidates = outcome.type === "deep" ? outcome.candidates : [];
  const cited =
    outcome.type === "answer" ? outcome.sources : outcome.type === "deep" ? outcome.picks : [];
  const quoted = isRunning(exchange) ? [] : cited;
  return (
    <div class="exchange-outcome">
      {problem && <Banner tone="warning">{forPeople(problem).message}</Banner>}
      {outcome.type === "refusal" ? (
        <>
          <p>{t("assistNothing")}</p>
          <SourceList heading={t("assistNearest")} hits={outcome.nearest} query={question} />
        </>
      ) : outcome.type === "deep" ? (
        <FindingsView findings={outcome} {...{ exchange, inLog }} />
      ) : (
        <WrittenView written={outcome} exchange={exchange} />
      )}
      {exchange.scrubbed && <p class="muted small">{t("assistScrubbed")}</p>}
      {stage !== "done" && (
        <p class="exchange-stage muted small" role="status">
          {isRunning(exchange) && <span class="spinner" />}
          {t(`assistStage_${stage}`)}
        </p>
      )}
      {(model || quoted.length > 0) && (
        <div class="exchange-actions">
          {quoted.length > 0 && <CopyAsContext source={{ hits: quoted, query: question }} />}
          {candidates.length > 0 && (
            <Button
              small
              variant="ghost"
              icon="layers"
              onClick={() => showCandidates(candidates, question)}
            >
              {plural("assistCandidates", candidates.length)}
            </Button>
          )}
          {model && (
            <Button small variant="ghost" icon="upload" onClick={() => showSent(exchange.id)}>
              {t("assistSent")}
            </Button>
          )}
        </div>
      )}
    </div>
  );
}

function WrittenView({ written, exchange }: { written: Written; exchange: Exchange }): VNode {
  const { blocks, quotes, sources, note, listsSources } = written;
  const isAnswer = exchange.outcome.type === "answer";
  const query = isAnswer ? exchange.question : "";
  function renderLink(href: string, content: ComponentChild): ComponentChild {
    const source = sources.find(({ openUrl }) => openUrl === href);
    if (!source) return content;
    return (
      <SourceLink hit={source} query={query}>
        {content}
      </SourceLink>
    );
  }
  return (
    <>
      {blocks.length > 0 && <Blocks blocks={blocks} renderLink={sources[0] && renderLink} />}
      {quotes.length > 0 && (
        <>
          <h3>{t("assistQuoted")}</h3>
          <Blocks blocks={quotes} renderLink={renderLink} />
        </>
      )}
      {note && <p class="muted small">{note}</p>}
      {isAnswer && !listsSources && (
        <SourceList numbered heading={t("assistSources")} hits={sources} query={query} />
      )}
    </>
  );
}

function FindingsView({ findings, exchange, inLog }: Props & { findings: Findings }): VNode {
  const { keywords, ownKeywords, picks, unranked, local, candidates } = findings;
  const query = exchange.question;
  // A failure has its own message above, and is not the model's choice.
  const cause = exchange.problem ? "AfterFailure" : "";
  const others = local.filter(({ id }) => !picks.some((pick) => pick.id === id));
  return (
    <>
      {ownKeywords && <p class="muted small">{t(`assistOwnKeywords${cause}`)}</p>}
      {keywords.length > 0 && (
        <details class="keywords muted small">
          <summary>{plural("assistKeywords", keywords.length)}</summary>
          <p dir="auto">{keywords.join(" · ")}</p>
        </details>
      )}
      {unranked && <p class="muted small">{t(`assistUnranked${cause}`)}</p>}
      {exchange.stage === "done" && picks.length === 0 && !exchange.scrubbed && (
        <p>{t(candidates.length > 0 ? "assistNoPicks" : "assistNoCandidates")}</p>
      )}
      <SourceList hits={picks} query={query} />
      {inLog && <SourceList heading={t("assistLocalHits")} hits={others} query={query} />}
    </>
  );
}
