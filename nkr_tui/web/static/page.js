// Changing the page in place, and sending what is tapped in it.
import { closed, fits, tap, tell } from "./socket.js";

const TYPING_PAUSE_MS = 150;
const NOTICE_MS = 7000;
// Longer than the gap in a double tap, and than it takes to stop a thumb that is on its way.
const SETTLE_MS = 450;

export const $ = (selector) => document.querySelector(selector);

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? node.dataset?.do ?? ""}`;

/** Give `old` the children of `fresh`. Those that stay keep their focus, text and scrolling. */
export function patch(old, fresh) {
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    let same = next;
    // Only an element with a name of its own is worth looking ahead for.
    while (same && identity(same) !== identity(child)) {
      same = identity(child).endsWith(" ") ? null : same.nextSibling;
    }
    if (!same) {
      old.insertBefore(child, next);
      continue;
    }
    while (next !== same) next = removed(next);
    next = same.nextSibling;
    update(same, child);
  }
  while (next) next = removed(next);
}

function removed(node) {
  const following = node.nextSibling;
  node.remove();
  return following;
}

function update(old, fresh) {
  if (old.isEqualNode(fresh) || old.dataset?.kept !== undefined) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && !["open", "style"].includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  patch(old, fresh);
}

let settling;
/** Buttons take no tap for a moment, so that none meant for the last thing lands on the next. */
export function settle() {
  document.body.classList.add("settling");
  clearTimeout(settling);
  settling = setTimeout(() => document.body.classList.remove("settling"), SETTLE_MS);
}

let noticeTimer;
export function notice({ text, trouble }) {
  clearTimeout(noticeTimer);
  const shown = $($("#dialog").open ? "#dialog .notice" : "main .notice");
  for (const place of document.querySelectorAll(".notice")) {
    place.textContent = place === shown ? text : "";
    place.classList.toggle("trouble", Boolean(trouble));
  }
  // A refusal in a dialog stays until something is typed.
  if (text && !$("#dialog").open) noticeTimer = setTimeout(notice, NOTICE_MS, { text: "" });
}

function frameFor(control, values, action) {
  return {
    do: action ?? control.dataset.do,
    part: control.closest("[data-part]").dataset.part,
    revision: control.closest("[data-revision]")?.dataset.revision ?? "",
    values,
  };
}

export const fieldsOf = (form) => [...form.elements].filter((field) => field.name);
export const valuesOf = (form) => Object.fromEntries(fieldsOf(form).map((it) => [it.name, it.value]));

/** Resolves to whether the host carried it out. */
export async function send(control, values = {}) {
  const frame = frameFor(control, values);
  clearTimeout(typingTimer);
  // A tap at a closed table would otherwise take effect when it next opens, perhaps a week later.
  const trouble = closed || (fits(frame) ? "" : $("main .notice").dataset.tooLong);
  notice({ text: trouble, trouble: true });
  return !trouble && tap(frame);
}

let typingTimer;
export function sendTyping(form, values) {
  const frame = frameFor(form, values, "typed");
  clearTimeout(typingTimer);
  typingTimer = setTimeout(tell, TYPING_PAUSE_MS, frame);
}

export function fitToText(box) {
  box.style.height = "";
  if (box.scrollHeight > box.clientHeight) box.style.height = `${box.scrollHeight + 2}px`;
}

export const isEnter = (event) => event.key === "Enter" && !event.shiftKey && !event.isComposing;
