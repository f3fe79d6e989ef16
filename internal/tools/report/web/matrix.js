// Who talks to whom: a row for each sender, a column for each receiver.

import { Pen } from "report/pen.js";
import { byId, bytes, count, plural } from "report/text.js";

// sumOf adds up a pair's messages or bytes. The trace leaves out what is zero.
const sumOf = (pair, field) => (pair.program?.[field] ?? 0) + (pair.collective?.[field] ?? 0);

export const measures = {
  messages: { of: (pair) => sumOf(pair, "messages"), write: (n) => plural(n, "message") },
  bytes: { of: (pair) => sumOf(pair, "bytes"), write: bytes },
  signals: { of: (pair) => pair.signals ?? 0, write: (n) => plural(n, "signal") },
};

export const total = (pairs, measure) => pairs.reduce((sum, pair) => sum + measure.of(pair), 0);

function frameOf({ width, height, em }, size) {
  const top = 2.6 * em, side = Math.min(width - 4 * em, height - top - 2);
  return { left: Math.max((width - side) / 2, 4 * em - 2), top, side, cell: side / size };
}

function drawCells(pen, { left, top, side, cell }, run, measure) {
  const pairs = run.trace.pairs.filter((pair) => measure.of(pair) > 0), most = pairs.reduce((m, pair) => Math.max(m, measure.of(pair)), 0);
  pen.box(left, top, side, side, { stroke: pen.color.line });
  // Where cells are smaller than a dot they overlap, and the busiest goes on top.
  const size = Math.max(cell - (cell > 6 ? 1 : 0), 2), inks = Array.from({ length: 65 }, (_, i) => pen.ramp(i / 64));
  for (const pair of pairs.sort((a, b) => measure.of(a) - measure.of(b))) {
    const x = left + pair.to * cell, y = top + pair.from * cell, share = measure.of(pair) / most;
    pen.context.fillStyle = inks[Math.ceil(64 * share)];
    pen.context.fillRect(x, y, size, size);
    if (cell < 2 * pen.em) continue;
    const text = measure === measures.bytes ? bytes(measure.of(pair)) : count(measure.of(pair));
    pen.text(text, x + cell / 2, y + cell / 2, { color: share > 0.5 ? pen.color.panel : pen.color.ink, room: cell - 4 });
  }
  byId("pair-most").textContent = measure.write(most);
  const every = 2 ** Math.max(Math.ceil(Math.log2((2.2 * pen.em) / cell)), 0);
  for (let ue = 0; ue < run.size; ue += every) {
    pen.text(ue, left + (ue + 0.5) * cell, top - 0.6 * pen.em);
    pen.text(ue, left - 5, top + (ue + 0.5) * cell, { align: "right" });
  }
  pen.text("receiving UE", left + side / 2, 0.7 * pen.em, { color: pen.color.ink });
  pen.uprightText("sending UE", left - 3.1 * pen.em, top + side / 2, { color: pen.color.ink });
}

export function addMatrix(view) {
  const { run } = view, { pairs } = run.trace, canvas = byId("matrix"), pen = new Pen(canvas), choice = byId("measure");
  if (total(pairs, measures.signals) > total(pairs, measures.messages)) choice.value = "signals";
  const sent = run.tracks.map(() => []);
  for (const pair of pairs) sent[pair.from].push(pair);

  view.onChange(() => {
    pen.reset();
    const frame = frameOf(pen, run.size), measure = measures[choice.value];
    pen.backdrop(choice.value, () => drawCells(pen, frame, run, measure));
    pen.box(frame.left, frame.top + view.ue * frame.cell, frame.side, frame.cell, { stroke: pen.color.ink });
    const row = sent[view.ue].filter((pair) => measure.of(pair) > 0);
    byId("partners").textContent = `UE ${view.ue} sends ${measure.write(total(row, measure))} to ${plural(row.length, "UE")}`;
  });
  choice.addEventListener("change", () => view.changed());

  const cellAt = ({ offsetX, offsetY }) => {
    const { left, top, cell } = frameOf(pen, run.size);
    return { from: Math.floor((offsetY - top) / cell), to: Math.floor((offsetX - left) / cell) };
  };
  canvas.addEventListener("click", (event) => view.select(view.time, cellAt(event).from));
  canvas.addEventListener("pointermove", (event) => {
    const { from, to } = cellAt(event), pair = sent[from]?.find((p) => p.to === to);
    canvas.title = pair ? `UE ${from} to UE ${to}: ${Object.values(measures).map((m) => m.write(m.of(pair))).join(", ")}` : "";
  });
}
