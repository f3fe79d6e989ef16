// Playback, buttons and keys.

import { byId, duration } from "report/text.js";

// At speed 1 the cursor crosses the timeline in this time, so zooming in is slow motion.
const secondsAcross = 20;

function addPlayback(view) {
  const { run } = view, play = byId("play"), scrub = byId("scrub");
  const rate = () => (view.span * byId("speed").value) / secondsAcross;
  let frame = 0;
  const pause = () => {
    cancelAnimationFrame(frame);
    frame = 0;
    play.textContent = "Play";
  };
  const advance = (before) => {
    frame = requestAnimationFrame((now) => {
      // A slow frame, or a hidden tab, must not skip what the audience is watching.
      view.select(view.time + Math.max((rate() * Math.min(now - (before ?? now), 100)) / 1000, 1));
      if (view.time < run.end) advance(now);
      else pause();
    });
  };
  play.addEventListener("click", () => {
    if (frame) return pause();
    if (view.time >= run.end) view.select(0);
    play.textContent = "Pause";
    return advance();
  });
  const pausing = (id, action) => byId(id).addEventListener("click", () => {
    pause();
    action();
  });
  pausing("back", () => view.select(run.step(view.time, -1)));
  pausing("forward", () => view.select(run.step(view.time, 1)));
  pausing("call-back", () => view.selectCall(view.call - 1));
  pausing("call-forward", () => view.selectCall(view.call + 1));
  scrub.addEventListener("input", () => view.select(scrub.value * run.end));
  byId("speed").addEventListener("change", () => view.changed());
  view.onChange(() => {
    scrub.value = view.time / run.end;
    scrub.ariaValueText = byId("now").textContent = duration(view.time, view.span / 2000, view.to);
    byId("rate").textContent = `${duration(rate())} a second`;
  });
}

// zoomToMessages shows the next few messages of each UE in sight.
function zoomToMessages(view) {
  const inSight = (ue) => ue >= view.firstRow && ue < view.firstRow + view.rows;
  const arrivals = view.run.messages.filter((m) => m.arrives < Infinity && inSight(m.to)).sort((a, b) => a.arrives - b.arrives);
  const wanted = Math.min(Math.max(4 * view.rows, 12), 400), next = arrivals.findIndex((m) => m.arrives >= view.time);
  const chosen = arrivals.slice(Math.max(Math.min(next < 0 ? Infinity : next, arrivals.length - wanted), 0)).slice(0, wanted);
  if (chosen.length === 0) return;
  const from = chosen[0].leaves, span = chosen.at(-1).arrives - from;
  view.show(from - span / 20, 1.1 * span);
  if (view.time < view.from || view.time > view.to) view.select(from);
}

function addZoom(view) {
  byId("zoom-in").addEventListener("click", () => view.zoom(2));
  byId("zoom-out").addEventListener("click", () => view.zoom(1 / 2));
  byId("zoom-messages").addEventListener("click", () => zoomToMessages(view));
  byId("zoom-all").addEventListener("click", () => view.show(0, view.run.end));
}

function addUEChoice(view) {
  const input = byId("ue");
  input.max = view.run.size - 1;
  input.addEventListener("input", () => {
    if (input.value !== "" && input.validity.valid) view.select(view.time, input.valueAsNumber);
  });
  input.addEventListener("blur", () => view.changed());
  view.onChange(() => {
    if (document.activeElement !== input) input.value = view.ue;
  });
}

function addTheme(view) {
  const root = document.documentElement, prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const use = (dark) => {
    root.dataset.theme = dark ? "dark" : "light";
    byId("theme").textContent = dark ? "Light" : "Dark";
    view.changed();
  };
  use(prefersDark.matches);
  prefersDark.addEventListener("change", () => use(prefersDark.matches));
  byId("theme").addEventListener("click", () => use(root.dataset.theme !== "dark"));
}

function addKeys(view) {
  const anywhere = {
    " ": "play", ",": "back", ".": "forward", "[": "call-back", "]": "call-forward",
    "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "zoom-all", m: "zoom-messages", M: "zoom-messages",
  };
  const inPicture = { ArrowLeft: "back", ArrowRight: "forward" }, rowKeys = { ArrowUp: -1, ArrowDown: 1 };
  document.addEventListener("keydown", (event) => {
    const { key, target } = event, picture = target.matches("canvas");
    const theirs = key === " " ? "button, select, [type=checkbox]" : "[type=number]"; // controls that need the key themselves
    if (event.metaKey || (event.ctrlKey && !event.altKey) || target.matches(theirs)) return;
    const button = anywhere[key] ?? (picture && !event.altKey && inPicture[key]);
    if (button) byId(button).click();
    else if (picture && rowKeys[key]) view.select(view.time, view.ue + rowKeys[key]);
    else return;
    event.preventDefault();
  });
}

export function addControls(view) {
  for (const add of [addTheme, addPlayback, addZoom, addUEChoice, addKeys]) add(view);
  addEventListener("resize", () => view.changed());
}
