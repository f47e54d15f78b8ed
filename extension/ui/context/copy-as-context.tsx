// Shows the Markdown that would be copied, in a size that the person picks, and copies it.

import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { CodedError, Context } from "../../generated/protocol.ts";
import { t } from "../../shared/i18n.ts";
import { codedError } from "../../shared/messages.ts";
import {
  Button,
  type ButtonProps,
  ErrorState,
  FormDialog,
  IconButton,
  Loading,
  plural,
  present,
  Segmented,
  toast,
} from "../kit/index.ts";
import { SIZE_NAMES, SIZES, type Size, sizeLimit, useSize } from "./size.ts";
import { type ContextSource, contextOf } from "./source.ts";

/** A function is asked when the dialog opens, for a source that takes a request to learn. */
type Source = ContextSource | (() => ContextSource | Promise<ContextSource>);

/** Opens the dialog, for a menu or a key. */
export function copyAsContext(source: Source): void {
  const known = Promise.resolve(typeof source === "function" ? source() : source);
  present((close) => <ContextDialog source={known} onClose={close} />);
}

export function CopyAsContext(props: ButtonProps & { source: Source; iconOnly?: boolean }): VNode {
  const { source, iconOnly, ...rest } = props;
  const onClick = (): void => copyAsContext(source);
  const button = { small: true, icon: "copy", "aria-haspopup": "dialog", onClick } as const;
  if (iconOnly) return <IconButton {...rest} {...button} label={t("contextCopy")} />;
  return (
    <Button variant="ghost" {...rest} {...button}>
      <span>{t("contextCopy")}</span>
    </Button>
  );
}

function ContextDialog(props: { source: Promise<ContextSource>; onClose: () => void }): VNode {
  const [size, setSize] = useSize();
  const [attempt, setAttempt] = useState(0);
  const coming = useMemo(
    () => props.source.then((source) => contextOf(source, SIZES[size])),
    [size, attempt],
  );
  const [{ context, error }, setShown] = useState<{ context?: Context; error?: CodedError }>({});
  useLayoutEffect(() => {
    let wanted = true;
    coming.then(
      (context) => wanted && setShown({ context }),
      (failure) => wanted && setShown({ error: codedError(failure) }),
    );
    return () => {
      wanted = false;
    };
  }, [coming]);

  async function copy(): Promise<void> {
    const { markdown, items } = await coming;
    if (items === 0) throw new Error(t("contextNothing"));
    await navigator.clipboard.writeText(markdown);
    toast(t("contextCopied"));
  }

  const options = SIZE_NAMES.map((value) => ({ value, label: t(`contextSize_${value}`) }));
  return (
    <FormDialog
      wide
      submitFirst
      title={t("contextCopy")}
      submitLabel={t("contextSubmit")}
      onSubmit={copy}
      onClose={props.onClose}
    >
      <div class="cluster">
        <Segmented<Size>
          label={t("contextSize")}
          value={size}
          onChange={setSize}
          {...{ options }}
        />
        <span class="muted small">{sizeLimit(size)}</span>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keys must reach it. */}
      <section class="context-text" tabIndex={0} aria-label={t("contextText")}>
        {error ? (
          <ErrorState error={error} onRetry={() => setAttempt(attempt + 1)} />
        ) : context ? (
          <pre>{context.items > 0 ? context.markdown : t("contextNothing")}</pre>
        ) : (
          <Loading />
        )}
      </section>
      <p class="context-length muted small" role="status">
        {context &&
          plural("contextLength", context.items, context.markdown.length.toLocaleString())}
      </p>
    </FormDialog>
  );
}
