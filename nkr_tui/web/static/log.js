// The log: entries in the order of their ids, following the newest unless it is being read.
import { $, parse, patch } from "./page.js";
import { tap } from "./socket.js";

const MOST_SHOWN = 300;
const NEAR_THE_END = 80;
const log = $("#log");
const scroller = $("#scroller");

const idOf = (entry) => BigInt(entry.dataset.entry);
const parsed = (entries) => entries.map((html) => parse(html).firstElementChild);
const find = (id) => log.querySelector(`[data-entry="${id}"]`);
// The scroller is laid out from the bottom, so its position counts back from the newest entry.
const following = () => scroller.scrollTop > -NEAR_THE_END;

/** A screen reader should read out what is new, and not what is only being loaded. */
function quietly(change) {
  log.setAttribute("aria-live", "off");
  change();
  setTimeout(() => log.removeAttribute("aria-live"), 500);
}

function place(entry) {
  const old = find(entry.dataset.entry);
  if (old) {
    old.className = entry.className;
    return patch(old, entry);
  }
  let before = log.lastElementChild;
  while (before && idOf(before) > idOf(entry)) before = before.previousElementSibling;
  if (before) before.after(entry);
  else if ($("#older").hidden) log.prepend(entry);
}

export function history({ entries, more }) {
  const fresh = parsed(entries);
  const ids = fresh.map((entry) => entry.dataset.entry);
  quietly(() => {
    // Anything older may have been voided or taken back while the socket was down.
    for (const old of [...log.children]) if (!ids.includes(old.dataset.entry)) old.remove();
    $("#older").hidden = true;
    fresh.forEach(place);
  });
  $("#older").hidden = !more;
}

export function older({ entries, more }) {
  quietly(() => log.prepend(...parsed(entries).filter((entry) => !find(entry.dataset.entry))));
  $("#older").hidden = !more;
}

export function news({ entries, gone }) {
  const reading = !following();
  const top = log.getBoundingClientRect().top;
  for (const id of gone) find(id)?.remove();
  for (const entry of parsed(entries)) {
    place(entry);
    if (entry !== log.lastElementChild || !scroller.offsetParent) continue;
    entry.classList.add("landing");
    setTimeout(() => entry.classList.remove("landing"), 2000);
  }
  if (reading) {
    scroller.scrollTop += log.getBoundingClientRect().top - top;
    $("#newest").hidden = false;
    return;
  }
  while (log.childElementCount > MOST_SHOWN) {
    log.firstElementChild.remove();
    $("#older").hidden = false;
  }
}

/** The entry that is on the move's card is not shown twice. */
export function leaveOut(id) {
  log.querySelector(".on-card")?.classList.remove("on-card");
  find(id)?.classList.add("on-card");
}

export function follow() {
  scroller.scrollTop = 0;
}

const ask = (action, entry) => tap({ part: "log", do: action, values: { entry: entry.dataset.entry } });
$("#older").onclick = () => ask("older", log.firstElementChild);
$("#newest").onclick = follow;
scroller.onscroll = () => ($("#newest").hidden ||= following());
log.onclick = ({ target }) => {
  if (target.dataset.ask) ask(target.dataset.ask, target.closest("[data-entry]"));
};
