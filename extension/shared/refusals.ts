// A refusal names the field at fault, which suits a script. This words it for a person.

import type { CodedError } from "../generated/protocol.ts";
import { t } from "./i18n.ts";

const CODES = ["bad_request", "too_large", "not_found", "forbidden", "unknown_type"];
const NAMES_A_FIELD = /^(?:[\w[\]]+\.)*([a-z]\w*)(?:\[\d+\])*: (.+)$/s;
const LEADS_WITH_A_VERB = /^(is|are|has|cannot|must|needs|belongs|does|holds) /;

function sentenceOf(subject: string, problem: string): string {
  const most = /^at most (\d+) characters$/.exec(problem)?.[1];
  if (most) return t("refusalTooLong", subject, Number(most).toLocaleString());
  const missing = /^there is no (?:such )?([a-z]+)(?: \d+)?$/.exec(problem)?.[1];
  if (missing) return t("refusalGone", missing);
  if (/^(expected|at most) /.test(problem)) return t("refusalUnexpected", subject, problem);
  if (LEADS_WITH_A_VERB.test(problem)) return `${subject} ${problem}`;
  return problem.replace(/^[a-z]/, (initial) => initial.toUpperCase());
}

export function forPeople({ code, message }: CodedError): CodedError {
  if (!CODES.includes(code)) return { code, message };
  if (/^(missing|unknown) (field|variant) /.test(message)) {
    return { code, message: t("refusalMalformed") };
  }
  const [, field, problem] = NAMES_A_FIELD.exec(message) ?? [];
  if (!problem) return { code, message };
  const sentence = sentenceOf(t(`refusalOf_${field}`) || t("refusalOfAnything"), problem);
  return { code, message: sentence.replace(/(?<![.?!])$/, ".") };
}
