// The die at the chosen moment. As on the chip's floor plan, y grows upwards. Each
// tile has its router on top, and its two cores below.

import { Pen, mostLetters } from "report/pen.js";
import { State, stateNames } from "report/run.js";
import { byId, bytes, count, tileName } from "report/text.js";
import { clamp } from "report/view.js";

// partInUse returns the rectangle of tiles that has all the UEs and all the traffic,
// with enough around them to look like a mesh.
function partInUse({ die, links }) {
  const tiles = [...die.cores.map((core) => core >> 1), ...links.flatMap((link) => [link.from, link.to])];
  const range = (places, least, whole) => {
    const low = Math.min(...places), length = clamp(Math.max(...places) - low + 1, least, whole);
    return [Math.min(low, whole - length), length];
  };
  const [x, columns] = range(tiles.map((tile) => tile % die.width), 3, die.width);
  const [y, rows] = range(tiles.map((tile) => Math.floor(tile / die.width)), 2, die.height);
  return { x, y, columns, rows };
}

// Plan says where things are on a canvas that shows a part of the die.
class Plan {
  constructor(die, part, { width, height, em }) {
    Object.assign(this, { die, part });
    this.tiles = [...die.domains.keys()].filter((tile) => this.shows(tile % die.width, Math.floor(tile / die.width)));
    this.margin = 2.4 * em; // for the memory controllers
    const across = (width - 2 * this.margin) / part.columns, down = (height - 1.3 * em) / part.rows;
    this.dx = Math.min(across, 1.3 * down);
    this.dy = Math.min(down, 1.3 * across);
    this.unit = Math.min(this.dx, this.dy);
    this.left = (width - this.dx * part.columns) / 2;
    this.bottom = (height - 1.3 * em + this.dy * part.rows) / 2;
  }

  shows(x, y) {
    const { part } = this;
    return x >= part.x && x < part.x + part.columns && y >= part.y && y < part.y + part.rows;
  }

  corner(tile) {
    const { die, part } = this;
    return [this.left + ((tile % die.width) - part.x) * this.dx, this.bottom - (Math.floor(tile / die.width) - part.y + 1) * this.dy];
  }

  router(tile) {
    const [x, y] = this.corner(tile);
    return [x + this.dx / 2, y + 0.27 * this.dy];
  }

  coreBox(core) {
    const [x, y] = this.corner(core >> 1);
    return [x + (core & 1 ? 0.595 : 0.085) * this.dx, y + 0.47 * this.dy, 0.32 * this.dx, 0.42 * this.dy];
  }

  // port is where a core's wire leaves it.
  port(ue) {
    const [x, y, width] = this.coreBox(this.die.cores[ue]);
    return [x + width / 2, y];
  }

  // route goes from core to core: along X first, and then along Y.
  route(from, to) {
    const a = this.router(this.die.cores[from] >> 1), b = this.router(this.die.cores[to] >> 1);
    return [this.port(from), a, [b[0], a[1]], b, this.port(to)];
  }
}

// travelled returns the first part of a route.
function travelled(route, share) {
  const legs = route.slice(1).map(([x, y], i) => Math.hypot(x - route[i][0], y - route[i][1]));
  let left = share * legs.reduce((a, b) => a + b);
  let i = 0;
  for (; i < legs.length - 1 && left >= legs[i]; i++) left -= legs[i];
  const [[x0, y0], [x1, y1]] = route.slice(i), part = left / (legs[i] || 1);
  return [...route.slice(0, i + 1), [x0 + (x1 - x0) * part, y0 + (y1 - y0) * part]];
}

function drawTiles(pen, plan) {
  const { part, dx, dy, unit } = plan, { color } = pen, used = new Set(plan.die.cores);
  plan.tiles.forEach((tile) => {
    const [x, y] = plan.corner(tile);
    pen.box(x + 0.04 * dx, y + 0.06 * dy, 0.92 * dx, 0.88 * dy, { fill: color.tile, stroke: unit > 30 && color.line, radius: unit / 16 });
    for (const core of [2 * tile, 2 * tile + 1]) {
      const [left, top, width, height] = plan.coreBox(core);
      pen.line([[left + width / 2, top], plan.router(tile)], color.line, unit / 50);
      if (used.has(core)) continue;
      pen.context.setLineDash([3, 3]);
      pen.box(left, top, width, height, { stroke: color.line, radius: unit / 20 });
      pen.context.setLineDash([]);
    }
  });
  const every = Math.ceil((3.4 * pen.em) / dx);
  for (let x = part.x; x < part.x + part.columns; x += every) pen.text(`x=${x}`, plan.router(x)[0], plan.bottom + 0.7 * pen.em);
}

function drawControllers(pen, plan, labelEvery) {
  const { die, part, dx } = plan, width = 1.5 * pen.em, height = 3 * pen.em;
  const controllers = die.controllers.filter(({ tile }) => plan.tiles.includes(tile));
  for (const { tile } of controllers) {
    const [x, y] = plan.router(tile), side = tile % die.width === 0 ? -1 : 1;
    const middle = x + side * (dx / 2 + plan.margin / 2);
    pen.line([[x, y], [middle, y]], pen.color.quiet, Math.max(plan.unit / 40, 1));
    pen.box(middle - width / 2, y - height / 2, width, height, { fill: pen.color.quiet, radius: 4 });
    pen.uprightText("MC", middle + 1, y, { color: pen.color.panel, bold: true });
  }
  for (let y = part.y; y < part.y + part.rows; y += labelEvery) {
    const at = plan.router(y * die.width)[1] + 0.48 * plan.dy;
    const hidden = controllers.some(({ tile }) => Math.abs(plan.router(tile)[1] - at) < 2 * pen.em);
    if (!hidden) pen.text(`y=${y}`, plan.left - 2, at, { align: "right" });
  }
}

// drawLinks gives each direction a lane: traffic keeps to the right.
function drawLinks(pen, plan, links) {
  const { die, part, unit } = plan, lane = clamp(unit / 26, 1.1, 0.35 * pen.em);
  plan.tiles.forEach((tile) => {
    if (tile % die.width > part.x) pen.line([plan.router(tile - 1), plan.router(tile)], pen.color.line);
    if (tile >= (part.y + 1) * die.width) pen.line([plan.router(tile - die.width), plan.router(tile)], pen.color.line);
  });
  for (const link of links) {
    const [x0, y0] = plan.router(link.from), [x1, y1] = plan.router(link.to), share = link.bytes / links[0].bytes;
    const sideX = -Math.sign(y1 - y0) * lane, sideY = Math.sign(x1 - x0) * lane;
    pen.line([[x0 + sideX, y0 + sideY], [x1 + sideX, y1 + sideY]], pen.ramp(share), lane * (1 + 0.7 * share));
  }
  const side = unit / 5.5;
  plan.tiles.forEach((tile) => {
    const [x, y] = plan.router(tile);
    pen.box(x - side / 2, y - side / 2, side, side, { fill: pen.color.panel, stroke: unit > 30 && pen.color.quiet, radius: side / 5 });
  });
}

function drawCores(pen, plan, states, chosen) {
  const { color } = pen, radius = plan.unit / 20;
  const size = Math.min(plan.dx * (states.length > 100 ? 0.15 : 0.2), 2.2 * pen.em);
  const inks = { [State.computing]: "#ffffff", [State.transferring]: "#16202b" };
  states.forEach((state, ue) => {
    const [x, y, width, height] = plan.coreBox(plan.die.cores[ue]);
    const absent = state === State.absent;
    pen.box(x, y, width, height, { fill: absent ? color.panel : color[stateNames[state]], stroke: absent && color.quiet, radius });
    if (size >= 8) pen.text(ue, x + width / 2, y + height / 2 + 1, { color: inks[state] ?? color.ink, size, bold: true });
  });
  pen.box(...plan.coreBox(plan.die.cores[chosen]), { stroke: color.ink, width: clamp(plan.unit / 35, 2, 4), radius });
}

function drawMessages(pen, plan, messages, time) {
  const { ink, panel } = pen.color, radius = clamp(plan.unit / 13, 2.2, 11);
  const trails = messages.map((m) => (time >= m.lands ? [plan.port(m.to)] :
    travelled(plan.route(m.from, m.to), time > m.leaves ? (time - m.leaves) / (m.lands - m.leaves) : 0)));
  pen.context.globalAlpha = Math.min(1, 10 / Math.sqrt(messages.length) / 1.5);
  for (const trail of trails) pen.line(trail, ink, radius / 3.5);
  pen.context.globalAlpha = 1;
  messages.forEach(({ signal }, i) => {
    pen.dot(...trails[i].at(-1), signal ? 0.8 * radius : radius, { fill: signal ? panel : ink, stroke: signal ? ink : panel, width: radius / 3.5 });
  });
}

// drawProblem outlines the UEs in a problem, and shows who waits for whom.
function drawProblem(pen, plan, { marks, cycle }) {
  const color = pen.color.problem, weight = clamp(plan.unit / 30, 1, 4), inCycle = new Set(cycle);
  for (const { ue, peer } of marks) {
    pen.box(...plan.coreBox(plan.die.cores[ue]), { stroke: color, width: weight, radius: plan.unit / 20 });
    if (peer < 0 || peer === ue || (inCycle.size > 0 && !inCycle.has(ue))) continue;
    // An arc bows to its left, so that the two arrows of a pair stay apart.
    const below = plan.port(peer)[0] < plan.port(ue)[0] ? plan.coreBox(0)[3] : 0;
    const [[x0, y0], [x1, y1]] = [ue, peer].map((end) => plan.port(end)).map(([x, y]) => [x, y + below]);
    const length = Math.hypot(x1 - x0, y1 - y0);
    const bow = (Math.min(length / 2, plan.unit / 4, 1.7 * pen.em) * 4) / length;
    const points = Array.from({ length: 13 }, (_, i) => {
      const s = i / 12, out = bow * s * (1 - s);
      return [x0 + (x1 - x0) * s + (y1 - y0) * out, y0 + (y1 - y0) * s - (x1 - x0) * out];
    });
    pen.arrow(points, color, weight, 4 * weight);
  }
  if (marks.length > mostLetters) return;
  marks.forEach(({ ue }, i) => {
    const [x, y, , height] = plan.coreBox(plan.die.cores[ue]);
    const earlier = marks.slice(0, i).filter((mark) => mark.ue === ue).length;
    pen.badge(i, x - 0.1 * pen.em, y + height - earlier * 1.3 * pen.em);
  });
}

export function addMesh(view) {
  const { run } = view, { die, trace } = run, canvas = byId("mesh"), pen = new Pen(canvas);
  const whole = { x: 0, y: 0, columns: die.width, rows: die.height }, inUse = partInUse(trace), showWhole = byId("whole-die");
  // A few UEs would be lost in a corner, so the picture closes in on them if that makes it much larger.
  showWhole.checked = showWhole.parentElement.hidden = Math.min(die.width / inUse.columns, die.height / inUse.rows) < 1.5;
  showWhole.addEventListener("change", () => view.changed());
  let plan = new Plan(die, whole, pen);
  byId("link-most").textContent = bytes(trace.links[0]?.bytes ?? 0);
  byId("link-scale").hidden = trace.links.length === 0;

  view.onChange(() => {
    pen.reset();
    plan = new Plan(die, showWhole.checked ? whole : inUse, pen);
    pen.backdrop(showWhole.checked, () => {
      drawTiles(pen, plan);
      drawControllers(pen, plan, Math.ceil((1.5 * pen.em) / plan.dy));
      drawLinks(pen, plan, trace.links);
    });
    const states = run.tracks.map((track) => track.stateAt(view.time));
    const messages = run.messages.filter((m) => m.sent <= view.time && view.time < m.arrives);
    drawCores(pen, plan, states, view.ue);
    drawMessages(pen, plan, messages, view.time);
    if (view.problem) drawProblem(pen, plan, view.problem);
    const census = stateNames.map((name, state) => [states.filter((s) => s === state).length, state === State.absent ? "not running" : name]);
    census.push([messages.length, "under way"]);
    byId("census").textContent = census.filter(([n]) => n > 0).map(([n, name]) => `${count(n)} ${name}`).join(" · ");
  });

  const coreAt = ({ offsetX, offsetY }) => {
    const x = plan.part.x + (offsetX - plan.left) / plan.dx, y = plan.part.y + Math.floor((plan.bottom - offsetY) / plan.dy);
    return plan.shows(x, y) ? Math.floor(2 * (y * die.width + x)) : -1;
  };
  canvas.addEventListener("click", (event) => {
    const ue = die.cores.indexOf(coreAt(event));
    if (ue >= 0) view.select(view.time, ue);
  });
  canvas.addEventListener("pointermove", (event) => {
    const core = coreAt(event), ue = die.cores.indexOf(core), tile = core >> 1;
    const place = `core ${core}, tile ${tileName(die, tile)}, power domain ${die.domains[tile]}`;
    canvas.title = core < 0 ? "MC: memory controller" : `${ue < 0 ? "Unused" : `UE ${ue}`}: ${place}`;
  });
}
