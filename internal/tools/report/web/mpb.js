// The chosen UE's message-passing buffer at the chosen moment.

import { Pen, mostLetters } from "report/pen.js";
import { Op } from "report/records.js";
import { byId, bytes, count, fillTable, plural } from "report/text.js";

const lineSize = 32;
const columns = 32, mostRows = 8, mostListed = 64;
const Line = Object.freeze({ untouched: 0, read: 1, unread: 2 });

// replay returns an MPB as the records have left it by a time. Of its contents
// they know only the flags.
function replay({ records, tracks, die }, ue, time) {
  const { op, addr, size, value, mask } = records;
  const mpb = { lines: new Uint8Array(die.mpb.size / lineSize), flagBytes: new Map(), blocks: new Map(), flags: new Map() };
  for (const i of tracks[ue].mpb) {
    if (records.time[i] > time) continue;
    const first = Math.floor(addr[i] / lineSize), end = Math.ceil((addr[i] + (size[i] || 1)) / lineSize);
    switch (op[i]) {
      case Op.flagWrite:
        mpb.flagBytes.set(addr[i], (mpb.flagBytes.get(addr[i]) & ~mask[i]) | value[i]);
        mpb.lines[first] = Line.unread;
        break;
      case Op.put:
        // The library wipes a block when it allocates it.
        mpb.lines.fill(records.library[i] && mpb.blocks.has(addr[i]) ? Line.untouched : Line.unread, first, end);
        break;
      case Op.get: case Op.flagSeen:
        for (let line = first; line < end; line++) mpb.lines[line] &&= Line.read;
        break;
      case Op.alloc: mpb.blocks.set(addr[i], size[i]); break;
      case Op.free: mpb.blocks.delete(addr[i]); break;
      case Op.flagAlloc:
        mpb.flags.set(addr[i] * 256 + mask[i], { offset: addr[i], mask: mask[i] });
        mpb.flagBytes.set(addr[i], mpb.flagBytes.get(addr[i]) & ~mask[i]);
        break;
      case Op.flagFree: mpb.flags.delete(addr[i] * 256 + mask[i]); break;
    }
  }
  return mpb;
}

// describeLink reads one of the library's flag bytes. comm/link.go has the layout.
function describeLink(byte, collective) {
  const counter = (name, shift) => (byte >> shift) & 3 && `${name} ${(byte >> shift) & 3}`;
  const last = collective ? [counter("signal", 4)] : [byte & 16 && "offer", byte & 32 && "posted"];
  return [counter("sent", 0), counter("ready", 2), ...last].filter(Boolean).join(", ") || "0";
}

function listed(items) {
  return items.slice(0, mostListed).join("; ") + (items.length > mostListed ? `; and ${count(items.length - mostListed)} more` : "");
}

// parts returns the MPB's parts from the bottom up, each with words for its contents.
function parts(layout, mpb) {
  const written = [...mpb.flagBytes].sort((a, b) => a[0] - b[0]);
  const within = (from, to) => written.filter(([offset]) => offset >= from && offset < to);
  const links = (from, to) => listed(within(from, to).map(([offset, byte]) => `UE ${offset - from}: ${describeLink(byte, from > 0)}`));
  const arrivals = (from, to) => listed(within(from, to).flatMap(([offset, byte]) =>
    [0, 1, 2, 3, 4, 5, 6, 7].filter((bit) => (byte >> bit) & 1).map((bit) => `set for UE ${8 * (offset - from) + bit}`)));
  const unread = (from, to) => {
    const lines = mpb.lines.subarray(from / lineSize, to / lineSize).filter((line) => line === Line.unread).length;
    return lines ? `${plural(lines, "line")} not yet read` : "";
  };
  const flagsIn = (from, to) => [...mpb.flags.values()].filter(({ offset }) => offset >= from && offset < to);
  const flags = (from, to) => listed(flagsIn(from, to).map(({ offset, mask }) =>
    `${offset}${mask === 0xff ? "" : ` bit ${Math.log2(mask)}`} ${mpb.flagBytes.get(offset) & mask ? "set" : "clear"}`));
  const blocks = [...mpb.blocks].sort((a, b) => a[0] - b[0]).slice(0, 4 * mostListed);
  return [
    ["message flags", 0, layout.collectiveFlags, links],
    ["collective flags", layout.collectiveFlags, layout.arrivalFlags, links],
    ["arrival flags", layout.arrivalFlags, layout.headers, arrivals],
    ["headers", layout.headers, layout.buffer, unread],
    ["transfer buffer", layout.buffer, blocks[0]?.[0] ?? layout.size, unread],
    ...blocks.map(([from, size]) => (flagsIn(from, from + size).length ? ["allocated flags", from, from + size, flags] : ["allocated", from, from + size, unread])),
  ].map(([name, from, to, describe]) => ({ name, from, to, contents: describe(from, to) }));
}

// Grid lays out the lines of an MPB like text. A cell of a large MPB is several lines.
class Grid {
  constructor(size, { width, height, em }) {
    this.cellBytes = Math.ceil(size / lineSize / (columns * mostRows)) * lineSize;
    this.left = (0.55 * String(size).length + 0.6) * em;
    this.dx = (width - this.left - 2) / columns;
    this.dy = (height - 4) / mostRows;
  }

  box(cell, cells = 1) {
    return [this.left + (cell % columns) * this.dx, 2 + Math.floor(cell / columns) * this.dy, cells * this.dx, this.dy];
  }

  // boxes covers a range of bytes, with a box for each row.
  boxes(from, to) {
    const boxes = [], end = Math.ceil(to / this.cellBytes);
    for (let cell = Math.floor(from / this.cellBytes); cell < end;) {
      const cells = Math.min(end - cell, columns - (cell % columns));
      boxes.push(this.box(cell, cells));
      cell += cells;
    }
    return boxes;
  }

  // outline goes round a range of bytes.
  outline(from, to) {
    const boxes = this.boxes(from, to);
    const right = boxes.flatMap(([x, y, width, height]) => [[x + width, y], [x + width, y + height]]);
    const left = boxes.flatMap(([x, y, , height]) => [[x, y], [x, y + height]]).reverse();
    return [...right, ...left, ...right.slice(0, 1)];
  }
}

function drawLines(pen, grid, lines) {
  const perCell = grid.cellBytes / lineSize, fills = [pen.color.tile, pen.color.computing, pen.color.transferring];
  for (let cell = 0; cell * perCell < lines.length; cell++) {
    const [x, y, width, height] = grid.box(cell);
    pen.box(x + 1, y + 1, width - 2, height - 2, { fill: fills[Math.max(...lines.subarray(cell * perCell, (cell + 1) * perCell))] });
    if (cell % columns === 0) pen.text(cell * grid.cellBytes, x - 6, y + height / 2, { align: "right" });
  }
}

function drawPart(pen, grid, { name, from, to }) {
  pen.line(grid.outline(from, to), pen.color.ink, 1.5);
  const boxes = grid.boxes(from, to), [x, y, width, height] = boxes[boxes.length >> 1] ?? [];
  if (width) pen.label(name, x + width / 2, y + height / 2, 0.85 * pen.em, width);
}

// markedAccess returns the record of a mark's access to an MPB, if it is one. The
// checker gives times to the nanosecond.
export function markedAccess({ tracks, records }, { ue, time }) {
  return tracks[ue].steps.find((i) => records.op[i] >= Op.put && records.op[i] <= Op.flagSeen && records.time[i] >= time && records.time[i] < time + 1000);
}

function drawMarks(pen, grid, view) {
  const { marks } = view.problem, { peer, addr, size } = view.run.records;
  if (marks.length > mostLetters) return;
  marks.forEach(({ access }, i) => {
    if (access === undefined || peer[access] !== view.ue) return;
    const from = addr[access], to = from + (size[access] || 1), [x, y, , height] = grid.boxes(from, to)[0];
    pen.line(grid.outline(from, to), pen.color.problem, 4);
    const side = x > pen.width / 2 ? -1 : 1;
    pen.badge(i, x + side * (i + (side > 0 ? 1.5 : 0.7)) * 1.3 * pen.em, y + height / 2);
  });
}

export function addMPB(view) {
  const { run } = view, layout = run.die.mpb, pen = new Pen(byId("mpb"));
  view.onChange(() => {
    pen.reset();
    const grid = new Grid(layout.size, pen), mpb = replay(run, view.ue, view.time), all = parts(layout, mpb);
    drawLines(pen, grid, mpb.lines);
    for (const part of all) drawPart(pen, grid, part);
    if (view.problem) drawMarks(pen, grid, view);
    byId("mpb-title").textContent = `MPB of UE ${view.ue} (core ${run.die.cores[view.ue]})`;
    byId("mpb-scale").textContent = `${bytes(layout.size)}; a cell is ${grid.cellBytes} bytes`;
    fillTable("mpb-parts", ["#bytes", "part", "contents"], all.map(({ name, from, to, contents }) => [`${from}–${to - 1}`, name, contents]));
  });
}
