// A dialog that asks for a name, and perhaps more.
import { element } from "./elements.js";

export const labelled = (text, field) => element("label", [text, field]);
export const nameField = (value = "") => element("input", [], { value, required: true, maxLength: 100, pattern: ".*\\S.*", dir: "auto" });

/** `act` runs when the form is sent. If it fails, the dialog stays and says why. */
export function askFor(title, fields, verb, act) {
  const problem = element("p", [], { className: "warning", role: "alert" });
  const confirming = element("button", verb, { className: "primary" });
  const cancel = element("button", "Cancel", { type: "button", onclick: () => dialog.close() });
  let isBusy = false;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    await act().then(() => dialog.close(), (error) => (problem.textContent = error.message));
    isBusy = false;
  };
  const form = element("form", [...fields, problem, element("div", [cancel, confirming])], { onsubmit, autocomplete: "off" });
  const dialog = element("dialog", [element("h2", title), form], { className: "asking", ariaLabel: title, onclose: () => dialog.remove() });
  document.body.append(dialog);
  dialog.showModal();
  form.querySelector("input").select();
}

/** F2 and Delete, pressed on `area`, stand for its two buttons. */
export function giveKeys(area, rename, remove) {
  area.addEventListener("keydown", (event) => {
    const button = { F2: rename, Delete: remove }[event.key];
    if (button && !event.repeat) button.click();
  });
}
