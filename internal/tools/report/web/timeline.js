// The timeline: a row for each UE, an arrow for each message.

import { Pen, channels, mostLetters, roundStep } from "report/pen.js";
import { State, lastAtOrBefore, stateNames } from "report/run.js";
import { byId, count, duration, element, plural } from "report/text.js";
import { clamp } from "report/view.js";

const mostArrows = 1500;
const shadedStates = State.absent; // which is the last, and is left blank

// Plot maps times and UEs to the canvas.
class Plot {
  constructor(view, { width, height, em }) {
    Object.assign(this, { from: view.from, to: view.to, span: view.span, firstRow: view.firstRow, rows: view.rows });
    this.left = Math.round(4.2 * em);
    this.top = Math.round(1.7 * em);
    this.width = Math.round(width - this.left - 0.8 * em);
    this.height = Math.round(height - this.top - 0.3 * em);
    this.row = this.height / view.rows;
    this.bar = this.row >= 6 ? Math.min(this.row - Math.max(this.row / 5, 1), 4 * em) : this.row;
  }

  x(time) { return this.left + ((time - this.from) / this.span) * this.width; }
  y(ue) { return this.top + (ue - this.firstRow + 0.5) * this.row; }
  timeAt(x) { return this.from + clamp((x - this.left) / this.width, 0, 1) * this.span; }
  ueAt(y) { return this.firstRow + clamp(Math.floor((y - this.top) / this.row), 0, this.rows - 1); }
  hasRow(ue) { return ue >= this.firstRow && ue < this.firstRow + this.rows; }
}

// shares returns how much of each column of pixels the tracks spend in each state.
function shares(tracks, plot, columns) {
  const share = new Float32Array(columns * shadedStates), scale = columns / plot.span;
  for (const track of tracks) {
    track.eachSpan(plot.from, plot.to, (state, from, to) => {
      if (state >= shadedStates) return;
      const start = (from - plot.from) * scale, end = Math.min((to - plot.from) * scale, columns);
      for (let x = Math.floor(start); x < end; x++) {
        share[x * shadedStates + state] += (Math.min(end, x + 1) - Math.max(start, x)) / tracks.length;
      }
    });
  }
  return share;
}

// drawStates works pixel by pixel, since a column may hold thousands of states. It
// stacks them in proportion. Where rows are too thin for that, UEs share a band.
function drawStates(pen, plot, tracks) {
  const device = (length) => Math.round(length * devicePixelRatio);
  const image = new ImageData(device(plot.width), device(plot.height)), pixels = new Uint32Array(image.data.buffer);
  const inks = new Uint32Array(Uint8Array.from(stateNames.slice(0, shadedStates).flatMap((name) => [...channels(pen.color[name]), 255])).buffer);
  const together = Math.ceil(4 / plot.row), end = plot.firstRow + plot.rows;
  // States of about a pixel each would shimmer, so then the columns are wider.
  const changes = tracks.slice(plot.firstRow, end).reduce((sum, { times }) => sum + lastAtOrBefore(times, plot.to) - lastAtOrBefore(times, plot.from), 0);
  const columns = changes / plot.rows > plot.width / 2 ? Math.ceil(plot.width / 12) : image.width;
  for (let first = plot.firstRow; first < end; first += together) {
    const last = Math.min(first + together, end) - 1;
    const top = device(plot.y(first) - plot.bar / 2 - plot.top), bottom = device(plot.y(last) + plot.bar / 2 - plot.top);
    const share = shares(tracks.slice(first, last + 1), plot, columns);
    for (let x = 0; x < image.width; x++) {
      const column = Math.floor((x * columns) / image.width);
      for (let state = 0, y = bottom, filled = 0; state < shadedStates; state++) {
        filled += share[column * shadedStates + state];
        for (const upTo = bottom - Math.round(filled * (bottom - top)); y > upTo; y--) pixels[(y - 1) * image.width + x] = inks[state];
      }
    }
  }
  pen.context.putImageData(image, device(plot.left), device(plot.top));
}

function drawAxes(pen, plot) {
  const step = roundStep((plot.span * 6.5 * pen.em) / plot.width);
  for (let n = Math.ceil(plot.from / step); n * step <= plot.to; n++) {
    const x = plot.x(n * step);
    pen.line([[x, plot.top - 5], [x, plot.top]], pen.color.quiet);
    pen.text(duration(n * step, step, plot.to), x, 0.7 * pen.em, { room: 2 * (pen.width - x) });
  }
  const every = 2 ** Math.max(Math.ceil(Math.log2((1.1 * pen.em) / plot.row)), 0);
  for (let ue = Math.ceil(plot.firstRow / every) * every; plot.hasRow(ue); ue += every) {
    pen.text(`UE ${ue}`, plot.left - 0.7 * pen.em, plot.y(ue), { align: "right" });
  }
}

// drawCalls frames the calls that are wide enough to see, and names those that can hold it.
function drawCalls(pen, plot, run) {
  if (plot.bar < 6) return;
  const size = Math.min(0.85 * pen.em, plot.bar - 4);
  for (let ue = plot.firstRow; plot.hasRow(ue); ue++) {
    const track = run.tracks[ue], y = plot.y(ue);
    for (let i = Math.max(track.callAt(plot.from), 0); track.begins[i] < plot.to; i++) {
      const call = track.calls[i], left = plot.x(Math.max(call.begin, plot.from)), width = plot.x(Math.min(call.end, plot.to)) - left;
      if (width < 8) continue;
      if (call.begin > plot.from) pen.line([[left, y - plot.bar / 2], [left, y + plot.bar / 2]], pen.color.panel, 1.5);
      if (size >= 10) pen.label(run.trace.calls[call.kind].name, left + width / 2, y - Math.max(plot.bar / 2 - size, 0), size, width);
    }
  }
}

// drawArrows returns the legend's words for what it drew.
function drawArrows(pen, plot, messages) {
  const inSight = messages.filter((m) => m.sent <= plot.to && m.arrives >= plot.from && m.arrives > m.sent && m.arrives < Infinity &&
    (plot.hasRow(m.from) || plot.hasRow(m.to)));
  if (inSight.length > mostArrows) return `zoom in for ${count(inSight.length)} arrows`;
  pen.context.globalAlpha = clamp(8 / Math.sqrt(inSight.length), 0.25, 0.9);
  const weight = inSight.length < 60 ? 1.8 : 1;
  for (const m of inSight) {
    pen.arrow([[plot.x(m.sent), plot.y(m.from)], [plot.x(m.arrives), plot.y(m.to)]], pen.color.ink, weight, clamp(plot.row / 2, 4, 7 * weight));
  }
  pen.context.globalAlpha = 1;
  const signals = inSight.filter((m) => m.signal).length;
  return plural(inSight.length - signals, "message") + (signals ? `, ${plural(signals, "signal")}` : "");
}

function drawPath(pen, plot, path) {
  const legs = path.filter((leg, i) => (path[i + 1]?.to ?? leg.to) >= plot.from && (path[i - 1]?.from ?? leg.from) <= plot.to)
    .map(({ ue, from, to }) => [[plot.x(from), plot.y(ue)], [plot.x(to), plot.y(ue)]]);
  if (legs.length < plot.width / 8) {
    pen.line(legs.flat(), pen.color.panel, 5);
    pen.line(legs.flat(), pen.color.path, 3);
    return;
  }
  // So many handovers would paint the rows over. This marks only where the path runs.
  pen.context.fillStyle = pen.color.path;
  for (const [[left, y], [right]] of legs) pen.context.fillRect(left, y - 1.5, Math.max(right - left, 0.5), 3);
}

function drawChoice(pen, plot, view) {
  const { ink, panel } = pen.color, call = view.run.tracks[view.ue].calls[view.call], y = plot.y(view.ue), x = plot.x(view.time);
  if (plot.hasRow(view.ue)) pen.arrow([[plot.left - 8, y], [plot.left, y]], ink, 1, 9);
  pen.clipped(plot.left - 2, plot.top - 2, plot.width + 4, plot.height + 4, () => {
    if (call) pen.box(plot.x(call.begin), y - plot.bar / 2, plot.x(call.end) - plot.x(call.begin), plot.bar, { stroke: ink, width: 2 });
    for (const [color, width] of [[panel, 4], [ink, 2]]) pen.line([[x, plot.top], [x, plot.top + plot.height]], color, width);
  });
}

function drawMarks(pen, plot, { marks, cycle }) {
  const { problem, panel } = pen.color, inCycle = new Set(cycle);
  marks.forEach(({ ue, time, peer }, i) => {
    if (time < plot.from || time > plot.to || !plot.hasRow(ue)) return;
    const x = plot.x(time), y = plot.y(ue);
    if (inCycle.has(ue) && plot.hasRow(peer) && plot.row >= 4) {
      const inset = x + (peer > ue ? 1.3 : 2.3) * pen.em;
      pen.arrow([[inset, y], [inset, plot.y(peer)]], problem, 2, clamp(plot.row / 2, 6, 12));
    }
    if (marks.length <= mostLetters) pen.badge(i, x, y);
    else pen.dot(x, y, clamp(plot.row / 2, 2, 6), { fill: problem, stroke: plot.row > 4 && panel });
  });
}

function addPointer(canvas, view, plotNow) {
  let drag = null;
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    drag = { x: event.offsetX, y: event.offsetY, plot: plotNow(), moved: false };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
    if (!drag) return;
    const { x, y, plot } = drag;
    drag.moved ||= Math.hypot(offsetX - x, offsetY - y) > 4;
    if (!drag.moved) return;
    view.show(plot.from - ((offsetX - x) / plot.width) * plot.span, plot.span);
    view.showRows(plot.firstRow - (offsetY - y) / plot.row);
  });
  canvas.addEventListener("pointerup", () => {
    if (drag && !drag.moved) view.select(drag.plot.timeAt(drag.x), drag.plot.ueAt(drag.y));
  });
  canvas.addEventListener("lostpointercapture", () => { drag = null; });
  canvas.addEventListener("dblclick", (event) => view.zoom(4, plotNow().timeAt(event.offsetX)));
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return; // a plain wheel scrolls the page
    event.preventDefault();
    view.zoom(2 ** (-clamp(event.deltaY, -50, 50) / 100), plotNow().timeAt(event.offsetX));
  }, { passive: false });
}

function addRowChoice(view) {
  const { size } = view.run, choice = byId("rows");
  for (const rows of [size, ...[256, 64, 24, 8].filter((n) => n < size)]) {
    choice.append(Object.assign(element("option", "", plural(rows, "UE")), { value: rows }));
  }
  choice.hidden = choice.length === 1;
  choice.addEventListener("change", () => view.showRows(view.ue - choice.value / 2, Number(choice.value)));
  view.onChange(() => { choice.value = view.rows; });
}

export function addTimeline(view, path) {
  const { run } = view, canvas = byId("timeline"), pen = new Pen(canvas);
  const showArrows = byId("show-arrows"), showPath = byId("show-path");
  showPath.checked = run.trace.problems.length === 0;
  view.onChange(() => {
    pen.reset();
    const plot = new Plot(view, pen);
    pen.backdrop([view.from, view.to, view.firstRow, view.rows, showArrows.checked, showPath.checked], () => {
      drawStates(pen, plot, run.tracks);
      drawAxes(pen, plot);
      pen.clipped(plot.left, plot.top, plot.width, plot.height, () => {
        drawCalls(pen, plot, run);
        byId("arrows").textContent = showArrows.checked ? drawArrows(pen, plot, run.messages) : "messages";
        if (showPath.checked) drawPath(pen, plot, path);
      });
    });
    drawChoice(pen, plot, view);
    if (view.problem) drawMarks(pen, plot, view.problem);
  });
  for (const box of [showArrows, showPath]) box.addEventListener("change", () => view.changed());
  addPointer(canvas, view, () => new Plot(view, pen));
  addRowChoice(view);
}
