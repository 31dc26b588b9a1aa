// Questions, and the tray in which the page says what has happened.

import { button, fill, h, iconButton } from "./dom.js";
import { sentence } from "./format.js";

const MAX_NAME = 64;
const NOTE_MS = 8000;
const tray = document.querySelector("#tray");
let fading;

export function dismiss() {
  clearTimeout(fading);
  fill(tray);
}

/** Returns the note's element. It fades by itself, unless `keep` is called. */
export function tell(text, ...actions) {
  dismiss();
  const close = iconButton("close", "Dismiss", dismiss);
  const note = h("div.note", {}, h("div.row", {}, h("span.grows", {}, text), actions, close));
  fading = setTimeout(dismiss, NOTE_MS);
  return tray.appendChild(note);
}

export const keep = () => clearTimeout(fading);

export function complain(error) {
  if (error.name !== "AbortError") tell(sentence(error.message)).classList.add("bad");
}

/** A modal dialog. `content(close)` fills it, and the promise gives what `close` was given. */
export function ask(title, content) {
  return new Promise((resolve) => {
    const dialog = h("dialog", { "aria-label": title, onclose: () => close(null) });
    function close(answer) {
      dialog.close();
      dialog.remove();
      resolve(answer);
    }
    dialog.addEventListener("pointerdown", (event) => event.target === dialog && close(null));
    const cancel = iconButton("close", "Close", () => close(null));
    fill(dialog, h("div", {}, h("div.heading", {}, h("h2", {}, title), cancel), content(close)));
    document.body.appendChild(dialog).showModal();
  });
}

export const nameInput = (attributes) =>
  h("input", {
    type: "text",
    required: true,
    maxlength: MAX_NAME,
    autocapitalize: "none",
    autocomplete: "off",
    ...attributes,
  });

export function form(submit, ...content) {
  const onsubmit = (event) => (event.preventDefault(), submit());
  return h("form.stack", { onsubmit }, content);
}

/** Asks for a name, which may also be one of `choices`. */
export function askName(title, { verb, advice, value, choices = [] }) {
  const input = nameInput({ "aria-label": "Name", autofocus: true, value });
  const answer = ask(title, (close) =>
    form(
      () => close(input.value.trim()),
      h("p.muted", {}, advice),
      h("div.row", {}, input, h("button.primary", {}, verb)),
      choices.length > 0 &&
        h(
          "div.chips",
          {},
          choices.map((name) => button(name, () => close(name), ".chip")),
        ),
    ),
  );
  input.select();
  return answer;
}

export const confirm = (title, consequence, verb) =>
  ask(title, (close) => [
    h("p.muted", {}, consequence),
    h(
      "div.row.end",
      {},
      button("Cancel", () => close(false), "", { autofocus: true }),
      button(verb, () => close(true), ".danger"),
    ),
  ]);
