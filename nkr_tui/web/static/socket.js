// The socket to the host. It comes back by itself, and sends again any tap that had no answer.
const LONGEST_FRAME = 64000;
const PATIENCE_MS = 8000;
const LONGEST_PAUSE_MS = 5000;
// The host's reasons for closing. After the first two, coming back would be unwelcome or refused.
const [DISMISSED, NO_SEAT, TABLE_CLOSED] = [4000, 4001, 4002];

const unanswered = new Map();
let socket, listener, retry, silence;
let pause = 0;
let ended = false;
// Why the table has closed, until it opens again.
export let closed = "";

/** `to` has frame(frame), offline(reason) and ended(reason, mayJoinAgain). */
export function connect(to) {
  listener = to;
  open();
  // A phone that wakes may hold a socket that is dead, and does not know it.
  const wake = () => {
    if (document.hidden || ended) return;
    if (socket.readyState === WebSocket.OPEN) tap({ do: "ping" });
    else open();
  };
  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
}

function open() {
  clearTimeout(retry);
  abandon();
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/socket`);
  expectAnswer();
  socket.onopen = () => unanswered.forEach(({ text }) => socket.send(text));
  socket.onmessage = ({ data }) => {
    const frame = JSON.parse(data);
    pause = 0;
    closed = "";
    clearTimeout(silence);
    listener.frame(frame);
    unanswered.get(frame.answer?.id)?.resolve(frame.answer.done);
    unanswered.delete(frame.answer?.id);
    if (unanswered.size) expectAnswer();
  };
  socket.onclose = lost;
}

function abandon() {
  clearTimeout(silence);
  if (!socket) return;
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
}

function lost({ code, reason } = {}) {
  abandon();
  ended = [DISMISSED, NO_SEAT].includes(code);
  if (ended) return listener.ended(reason, code === DISMISSED);
  if (code === TABLE_CLOSED) closed = reason;
  listener.offline(code === TABLE_CLOSED ? reason : "");
  retry = setTimeout(open, pause);
  pause = Math.min(pause * 2 + 250, LONGEST_PAUSE_MS);
}

function expectAnswer() {
  clearTimeout(silence);
  silence = setTimeout(lost, PATIENCE_MS);
}

// Half of a pair of surrogates, as a cut through an emoji leaves, is not text that can be sent.
const whole = (key, value) => (typeof value === "string" ? value.replace(/\p{Cs}/gu, "\ufffd") : value);

export const fits = (frame) => new Blob([JSON.stringify(frame)]).size < LONGEST_FRAME - 100;

/** For what needs no answer, and is not worth sending late. */
export function tell(frame) {
  if (socket.readyState === WebSocket.OPEN && fits(frame)) socket.send(JSON.stringify(frame, whole));
}

/** Resolves to whether the host carried it out. */
export function tap(frame) {
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const text = JSON.stringify({ ...frame, id }, whole);
  if (socket.readyState === WebSocket.OPEN) {
    socket.send(text);
    expectAnswer();
  }
  return new Promise((resolve) => unanswered.set(id, { text, resolve }));
}
