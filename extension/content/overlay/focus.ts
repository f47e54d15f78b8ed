/** Notes the focus and the caret. The function returned puts both back. */
export function rememberFocus(): () => void {
  const element = document.activeElement;
  const { anchorNode, anchorOffset, focusNode, focusOffset } = getSelection() ?? {};
  return () => {
    // The frame keeps the keyboard, even hidden, until this window asks for it.
    window.focus();
    if (!(element instanceof HTMLElement)) return;
    element.focus({ preventScroll: true });
    // A text field keeps its own caret; a rich editor's is the document's selection.
    if (element.isContentEditable && anchorNode?.isConnected && focusNode?.isConnected) {
      getSelection()?.setBaseAndExtent(anchorNode, anchorOffset ?? 0, focusNode, focusOffset ?? 0);
    }
  };
}
