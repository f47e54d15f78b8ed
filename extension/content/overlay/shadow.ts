// The closed shadow roots that hold what Retrace draws on a page.

const HOST = "retrace-layer";

/** Adds a layer to the page whose content the page can neither read nor restyle. */
export function addLayer(css: string, content: Element): HTMLElement {
  const host = document.createElement(HOST);
  const style = document.createElement("style");
  style.textContent = `:host { all: initial !important; } ${css}`;
  host.attachShadow({ mode: "closed" }).append(style, content);
  // Outside the body, so that chat capture and the site's own rendering do not notice it.
  document.documentElement.append(host);
  return host;
}

/** Also removes those of an earlier version of the extension, whose script may be gone. */
export function removeLayers(): void {
  for (const host of document.querySelectorAll(HOST)) host.remove();
}
