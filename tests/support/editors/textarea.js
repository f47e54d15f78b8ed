// A plain message box, whose page knows only what `input` events have told it.

const form = document.body.appendChild(document.createElement("form"));
const box = form.appendChild(document.createElement("textarea"));
let told = "";
box.addEventListener("input", () => {
  told = box.value;
});
globalThis.draft = () => told;
