// Asks which account of a team's export is the person's, without showing them anybody else's.

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { FileReport } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { Button, Field, showError, TextInput } from "../kit/index.ts";
import { heldFile, importOwnChats } from "./imports.ts";

export function OwnChatForm({ file }: { file: FileReport }): VNode {
  const [link, setLink] = useState("");
  const held = heldFile(file);
  if (!held) return <p class="muted">{t("importOwnChatAgain")}</p>;
  const submit = (event: Event): void => {
    event.preventDefault();
    importOwnChats(held, link).catch(showError);
  };
  return (
    <form class="stack" onSubmit={submit}>
      <Field label={t("importOwnChat")} hint={t("importOwnChatHint")}>
        <TextInput value={link} placeholder="https://claude.ai/chat/…" onInput={setLink} />
      </Field>
      <div>
        <Button small type="submit" disabled={link.trim() === ""}>
          {t("importOwnChats")}
        </Button>
      </div>
    </form>
  );
}
