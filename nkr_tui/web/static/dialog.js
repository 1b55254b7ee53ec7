// The dialog. What is typed in a form is kept until it has been sent, through reloads too.
import { $, fieldsOf, fitToText, isEnter, notice, send, sendTyping, settle, valuesOf } from "./page.js";

const dialog = $("#dialog");
let shown = null;
// What the fields held when the form was drawn.
let first = {};

const draftKey = (form) => `form ${form.dataset.draft}`;

function keep(form) {
  const values = valuesOf(form);
  if (form.dataset.draft) sessionStorage[draftKey(form)] = JSON.stringify({ first, values });
  form.querySelectorAll("textarea").forEach(fitToText);
  // It rises from the bottom, so if it shrank as ideas are narrowed, its fields would slide away.
  dialog.style.setProperty("--least", `${dialog.offsetHeight}px`);
  sendTyping(form, values);
}

function bringBack(form) {
  first = valuesOf(form);
  const draft = JSON.parse(sessionStorage[draftKey(form)] ?? "null");
  for (const field of fieldsOf(form)) {
    // A field that someone else has changed since starts from what they wrote.
    if (draft?.first[field.name] === field.value) field.value = draft.values[field.name];
  }
  keep(form);
}

/** Open or close it, to match what the host has drawn in it. */
export function follow() {
  const content = dialog.querySelector(".dialog");
  if (content === shown) return;
  shown = content;
  dialog.style.removeProperty("--least");
  settle();
  if (content && !dialog.open) {
    dialog.classList.remove("interrupted");
    dialog.showModal();
  }
  if (!content) dialog.close();
  notice({ text: "" });
  const form = content?.querySelector("form");
  if (form) bringBack(form);
  const field = dialog.querySelector(".typing :is(input, textarea)");
  (field ?? $("#dialog-title"))?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

export async function submit(form) {
  if (await send(form, valuesOf(form))) sessionStorage.removeItem(draftKey(form));
}

function close() {
  settle();
  dialog.close();
}

function addIdea(field, idea) {
  const done = field.value.split(",").slice(0, -1);
  const typing = field.value.split(",").at(-1).trim();
  // The idea takes the place of the letters that called it up, but not of something else.
  if (!idea.toLowerCase().includes(typing.toLowerCase())) done.push(typing);
  const items = [...done, idea, ""].map((item) => item.trim());
  field.value = field.dataset.kind === "list" ? items.join(", ") : idea;
  keep(field.form);
}

function enter(field) {
  const { form } = field;
  const following = fieldsOf(form)[fieldsOf(form).indexOf(field) + 1];
  if (field.dataset.kind === "list" && /[^,\s]\s*$/.test(field.value)) {
    field.value = `${field.value.trimEnd()}, `;
    keep(form);
  } else if (following && "stepThrough" in form.dataset) following.focus();
  else form.requestSubmit();
}

dialog.oninput = ({ target }) => {
  notice({ text: "" });
  keep(target.form);
};
dialog.onkeydown = (event) => {
  if (!isEnter(event) || !event.target.matches("textarea:not([data-kind=text])")) return;
  event.preventDefault();
  enter(event.target);
};
dialog.onmousedown = (event) => {
  if (event.target.dataset.ideaFor) event.preventDefault(); // the keyboard stays as it is
  if (event.target === dialog && !document.body.matches(".settling")) close();
};
dialog.onclick = (event) => {
  const { target } = event;
  if (target.closest("[data-do=close]")) {
    event.stopPropagation();
    close();
  }
  const { ideaFor } = target.dataset;
  if (ideaFor) addIdea(fieldsOf(target.form).find((it) => it.name === ideaFor), target.textContent);
};
// Its button, Esc, a phone's Back and a tap outside all close it here first, and the host is then told.
dialog.onclose = () => {
  const button = dialog.querySelector("[data-do=close]");
  if (button && !dialog.open) send(button);
};
