// Asks for what a file needs before it can be read: the recovery key of an encrypted backup, or
// which account of a team's export is the person's, without showing them anybody else's.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { FileReport } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { Button, Field, showError, TextInput } from "../kit/index.ts";
import { heldFile, importAgain } from "./imports.ts";

const QUESTIONS = {
  ownChat: {
    words: "importOwnChat",
    submit: "importOwnChats",
    example: "https://claude.ai/chat/…",
  },
  key: { words: "importKey", submit: "importWithKey", example: "AGE-SECRET-KEY-PQ-1…" },
};

export function FileQuestion({ file }: { file: FileReport }): VNode | null {
  const [answer, setAnswer] = useState("");
  if (!file.needsOwnChat && file.problem?.code !== "wrong_key") return null;
  const field = file.needsOwnChat ? "ownChat" : "key";
  const [{ words, submit, example }, held] = [QUESTIONS[field], heldFile(file)];
  if (!held) return <p class="muted">{t(`${words}Again`)}</p>;
  const send = (event: Event): void => {
    event.preventDefault();
    importAgain(held, { [field]: answer }).catch(showError);
  };
  return (
    <form class="stack" onSubmit={send}>
      <Field label={t(words)} hint={t(`${words}Hint`)}>
        <TextInput value={answer} spellcheck={false} placeholder={example} onInput={setAnswer} />
      </Field>
      <div>
        <Button small type="submit" disabled={answer.trim() === ""}>
          {t(submit)}
        </Button>
      </div>
    </form>
  );
}
