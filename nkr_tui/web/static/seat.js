// Draws the host's frames, and sends it each tap. The rules and the words are all the host's.
import { alert, entitle } from "./alerts.js";
import * as dialog from "./dialog.js";
import * as log from "./log.js";
import { $, notice, parse, patch, send, settle, valuesOf } from "./page.js";
import { connect } from "./socket.js";
import * as talk from "./talk.js";

// A socket that comes back within this time is not mentioned.
const QUIET_MS = 3000;
const SMALLEST_SCALE = 0.55;
const body = document.body;
const wide = matchMedia("(min-width: 1000px)");
let offline;

function tab(name) {
  // A wide screen always shows the scene and a player's move, so those have no tab there.
  const besides = body.dataset.role === "player" ? ["play", "scene"] : ["scene"];
  const fallback = body.dataset.role === "player" ? "sheet" : "play";
  const tabbed = (it) => !(wide.matches && besides.includes(it));
  body.dataset.shown = [name, body.dataset.shown, fallback].find(tabbed);
  for (const button of document.querySelectorAll("nav button")) {
    button.setAttribute("aria-current", button.dataset.tab === body.dataset.shown);
  }
  if ($("#play").offsetParent) $("nav [data-tab=play]").classList.remove("unread");
}

/** No one scrolls the room's screen, so what is too tall for it is made smaller. */
function fitDisplay() {
  if (body.dataset.role !== "spectator") return;
  for (const column of [$("#display"), $("#scene")]) {
    for (let scale = 1; scale > SMALLEST_SCALE; scale *= 0.92) {
      column.style.setProperty("--scale", scale);
      if (column.scrollHeight <= column.clientHeight) break;
    }
  }
}

function parts(changed) {
  const terms = () => $(".move")?.dataset.key;
  const [before, focused] = [terms(), document.activeElement];
  for (const [name, html] of Object.entries(changed)) {
    for (const part of document.querySelectorAll(`[data-part=${name}]`)) patch(part, parse(html));
  }
  if (before && terms() !== before) settle();
  // The focus goes to the move as a whole, and never to a button that a second Enter would press.
  if (!focused.isConnected && !$("#dialog").open) $("#move").focus({ preventScroll: true });
  if ("talk" in changed) talk.restore();
  if ("dialog" in changed) dialog.follow();
  if ("display" in changed || "encounter" in changed) fitDisplay();
  if ("heading" in changed) entitle();
}

// What to do with each key of a frame, in this order.
const HANDLERS = {
  role(role) {
    body.dataset.role = role;
    tab(body.dataset.shown);
  },
  parts,
  history: log.history,
  older: log.older,
  news: log.news,
  unread() {
    if (!$("#play").offsetParent) $("nav [data-tab=play]").classList.add("unread");
  },
  called() {
    if (!$("#dialog").open) notice({ text: "" });
    $("#dialog").classList.toggle("interrupted", $("#dialog").open);
    if (!document.activeElement.matches("input, textarea")) tab("play");
  },
  tab,
  audience: talk.audience,
  line: talk.line,
  notice,
  alert,
};

connect({
  frame(frame) {
    clearTimeout(offline);
    offline = null;
    $("#offline").textContent = "";
    for (const [key, handler] of Object.entries(HANDLERS)) if (key in frame) handler(frame[key]);
    log.leaveOut($(".called .entry")?.dataset.key);
  },
  offline(reason) {
    const say = () => ($("#offline").textContent ||= $("#offline").dataset.words);
    if (reason) $("#offline").textContent = reason;
    offline ??= setTimeout(say, QUIET_MS);
  },
  ended(reason, mayJoinAgain) {
    $("#ended a").hidden = !mayJoinAgain;
    $("#reason").textContent = reason;
    $("#ended").showModal();
  },
});

/** Until the host has answered, the control shows that it is waiting and takes no second tap. */
async function once(control, act) {
  if (control.hasAttribute("aria-busy")) return;
  settle();
  control.setAttribute("aria-busy", true);
  await act();
  control.removeAttribute("aria-busy");
}

addEventListener("click", (event) => {
  const button = event.target.closest("button, a");
  if (button?.dataset.tab) tab(button.dataset.tab);
  if (!button?.dataset.do) return;
  event.preventDefault();
  if (button.closest("#move")) log.follow();
  if (button.matches(".repeats")) send(button);
  else once(button, () => send(button));
});
addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form.id === "talk") talk.submit();
  else if (form.closest("dialog")) once(form, () => dialog.submit(form));
  else once(form, () => send(form, valuesOf(form)));
});
// A tablet that is turned upright has room for one column, and that must be the game.
wide.addEventListener("change", () => tab("play"));
addEventListener("resize", fitDisplay);
$("#ended").oncancel = (event) => event.preventDefault();
