/** Notes the focus and the caret. The function returned puts both back. */
export function rememberFocus(): () => void {
  const element = document.activeElement;
  const { anchorNode, anchorOffset, focusNode, focusOffset } = getSelection() ?? {};
  return () => {
    // The frame keeps the keyboard, even hidden, until this window asks for it.
    window.focus();
    if (!(element instanceof HTMLElement)) return;
    const isTextField = element.matches("input, textarea");
    // Closing the dialog has focused it, but left the caret in the dialog's own text box.
    if (isTextField) element.blur();
    element.focus({ preventScroll: true });
    // A text field keeps its own caret; a rich editor's is the document's selection.
    if (!isTextField && anchorNode?.isConnected && focusNode?.isConnected) {
      getSelection()?.setBaseAndExtent(anchorNode, anchorOffset ?? 0, focusNode, focusOffset ?? 0);
    }
  };
}
