// The box for talk. What is typed and who it is for are kept together, through reloads too.
import { follow } from "./log.js";
import { $, fitToText, isEnter, notice, send, sendTyping } from "./page.js";

const EVERYONE = { value: "" };
// `unsent` is by audience, so that no private line turns up in the public box.
const state = JSON.parse(sessionStorage.talk ?? "null") ?? { to: EVERYONE, unsent: {} };
const form = () => $("#talk");
const box = () => form().elements.text;
let hinted = false;
let putBack = "";

/** Make the box show the state. The host draws it knowing neither the text nor the audience. */
export function restore() {
  const select = form().elements.to;
  const { value, label, heard } = state.to;
  // Someone who has left stays chosen, and the host refuses the line. It must not go to everyone.
  if (![...select.options].some((option) => option.value === value)) select.add(new Option(label, value));
  select.value = value;
  form().classList.toggle("private", Boolean(value));
  $("#heard b").textContent = heard ?? "";
  if (form().matches(".playing")) box().placeholder = select.selectedOptions[0].text;
  const text = state.unsent[value] ?? "";
  if (box().value !== text) box().value = text;
  fitToText(box());
  sessionStorage.talk = JSON.stringify(state);
}

function type(text) {
  // Who was in the private encounter, if any, when this talk was begun.
  if (!state.to.value && !state.unsent[""]) state.begunFor = form().dataset.private;
  state.unsent[state.to.value] = text;
  restore();
  // Only a command has hints, so talk stays on the device until it is sent.
  const command = !state.to.value && text.startsWith("/");
  if (command || hinted) sendTyping(form(), { text: command ? text : "" });
  hinted = command;
}

export function audience(to) {
  const begun = state.unsent[""];
  // A line that was begun for everyone can be made private, but never the other way about.
  if (begun && !state.to.value && !state.unsent[to.value]) {
    type("");
    state.unsent[to.value] = begun;
  }
  state.to = to;
  restore();
}

/** The host may answer late, so its line must not take someone out of a whisper. */
export function line(text) {
  state.unsent[""] = text;
  if (state.to.value) return;
  type(text);
  box().focus();
}

export async function submit() {
  const { value: to } = state.to;
  const text = box().value;
  if (!text.trim()) return;
  if (!to && state.begunFor && state.begunFor !== form().dataset.private) {
    state.begunFor = form().dataset.private;
    return notice({ text: form().dataset.changed, trouble: true });
  }
  const { begunFor } = state;
  type("");
  follow();
  if (await send(form(), { to, text })) return;
  // The host may have put back the part that it did not carry out.
  const now = state.unsent[to];
  if (!(now && text.trim().endsWith(now))) {
    // Lines that come back one after another keep their order, ahead of what has been typed since.
    const earlier = now?.startsWith(putBack) ? putBack : "";
    putBack = [earlier, text].filter(Boolean).join("\n");
    state.unsent[to] = [putBack, now?.slice(earlier.length).trim()].filter(Boolean).join("\n");
  }
  if (!to) state.begunFor = begunFor;
  restore();
}

const part = $("[data-part=talk]");
part.oninput = ({ target }) => {
  if (target === box()) return type(target.value);
  const { value, text: label, dataset } = target.selectedOptions[0];
  audience({ value, label, heard: dataset.heard });
  box().focus();
};
part.onkeydown = (event) => {
  if (event.target !== box() || !isEnter(event)) return;
  event.preventDefault();
  submit();
};
part.onclick = ({ target }) => {
  if (target.dataset.line) line(target.dataset.line);
  if (target.matches("#heard button")) audience(EVERYONE);
};
// A tap on Send or on a hint must not put the phone's keyboard away.
part.onmousedown = (event) => {
  if (event.target.closest(".send, [data-line]")) event.preventDefault();
};
