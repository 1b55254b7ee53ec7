// Calling a player who has looked away: a mark in the title, a buzz, and if they wish a chime.
import { $ } from "./page.js";

const NOTES_HZ = [660, 880];
let sound;
let marked = "";

export function entitle() {
  document.title = [marked && `● ${marked}`, $("h1").textContent].filter(Boolean).join(" · ");
}

function chime() {
  NOTES_HZ.forEach((frequency, place) => {
    const start = sound.currentTime + place * 0.14;
    const note = new OscillatorNode(sound, { frequency });
    const volume = new GainNode(sound);
    volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + 0.5);
    note.connect(volume).connect(sound.destination);
    note.start(start);
    note.stop(start + 0.5);
  });
}

export function alert({ title, text }) {
  $("#spoken").textContent = text;
  if (localStorage.alerts === "off") return;
  marked = title;
  entitle();
  navigator.vibrate?.([90, 60, 90]);
  if (sound && localStorage.alerts === "sound") chime();
}

function attend() {
  marked = $("#spoken").textContent = "";
  entitle();
  // A browser lets sound be started only by a tap or a key.
  if (localStorage.alerts === "sound") (sound ??= new AudioContext()).resume();
}

for (const type of ["click", "keydown", "change"]) addEventListener(type, attend);
