// The clock of each power domain over the time in sight: a bar whose height is the frequency.

import { Pen } from "report/pen.js";
import { Plot } from "report/plot.js";
import { addPointer } from "report/pointer.js";
import { byId, energy, largest, sum } from "report/text.js";
import { domainThing } from "report/things.js";

const mostRows = 8;

// histories returns the domains that run a UE, each with its steps, { time, mhz, volts }.
// Domains with the same steps share a row if there are many, or if no clock changes.
function histories({ die, records, clocks }) {
  const steps = new Map(die.cores.map((core) => [die.domains[core >> 1], [{ time: 0, mhz: Math.round(die.mhz), volts: die.volts }]]));
  for (const i of clocks) {
    const own = steps.get(records.addr[i]), step = { time: records.time[i], mhz: records.value[i], volts: records.size[i] / 1000 };
    if (own && (own.at(-1).mhz !== step.mhz || own.at(-1).volts !== step.volts)) own.push(step);
  }
  const rows = new Map();
  for (const [domain, own] of [...steps].sort((a, b) => a[0] - b[0])) {
    const key = steps.size > mostRows || clocks.length === 0 ? JSON.stringify(own) : domain;
    if (!rows.has(key)) rows.set(key, { domains: [], steps: own });
    rows.get(key).domains.push(domain);
  }
  return [...rows.values()].map((row) => ({ ...row, name: row.domains.length > 1 ? `${row.domains.length} domains` : `domain ${row.domains[0]}` }));
}

const stepAt = ({ steps }, time) => steps.findLast((step) => step.time <= time);
const words = ({ mhz, volts }) => `${mhz} MHz${volts ? `, ${volts} V` : ""}`;

function drawSteps(pen, plot, row, steps, highest) {
  steps.forEach((step, i) => {
    const left = plot.x(Math.max(step.time, plot.from)), width = plot.x(Math.min(steps[i + 1]?.time ?? Infinity, plot.to)) - left;
    const height = (plot.bar * step.mhz) / highest, top = plot.y(row) + plot.bar / 2 - height;
    if (width <= 0) return;
    pen.box(left, top, width, height, { fill: pen.color.little });
    pen.line([[left, top], [left + width, top]], pen.color.much, 2);
    pen.label([words(step), `${step.mhz} MHz`], left + width / 2, plot.y(row), 0.85 * pen.em, width);
  });
}

export function addPower(view) {
  const { run } = view, { joules, end } = run.trace, canvas = byId("power"), pen = new Pen(canvas), rows = histories(run);
  const highest = largest(rows.flatMap((row) => row.steps), (step) => step.mhz).mhz, all = sum(joules, Number);
  const plotNow = () => new Plot(view, pen, { firstRow: 0, rows: rows.length, left: 6, right: joules.length ? 5 : 1 });
  canvas.style.height = `${3 + Math.min(2.2 * rows.length, Math.max(18, 1.1 * rows.length))}rem`;
  if (all > 0) byId("energy").textContent = `The tiles, idle ones too, used about ${energy(all)}: ${(all / (end / 1e12)).toFixed(1)} W on average`;
  view.onChange(() => {
    pen.reset();
    const plot = plotNow(), { color } = pen, chosen = new Set(view.thing.ues.map((ue) => run.die.domains[run.tileOf(ue)]));
    pen.backdrop([view.from, view.to, view.thing.key], () => {
      plot.drawAxis(pen);
      rows.forEach(({ name, domains, steps }, row) => {
        const y = plot.y(row), own = domains.some((domain) => chosen.has(domain));
        pen.text(name, plot.left - 6, y, { align: "right", color: own ? color.chosen : color.quiet, bold: own });
        pen.box(plot.left, y - plot.bar / 2, plot.width, plot.bar, { fill: color.tile });
        drawSteps(pen, plot, row, steps, highest);
        if (all > 0) pen.text(energy(sum(domains, (domain) => joules[domain])), pen.width, y, { align: "right", color: color.ink });
      });
    });
    plot.drawCursor(pen, view.time);
    canvas.ariaLabel = `Now: ${rows.map((row) => `${row.name} at ${words(stepAt(row, view.time))}`).join("; ")}`;
  });
  addPointer(canvas, view, {
    at: (x, y) => {
      const plot = plotNow(), time = plot.timeAt(x), row = rows[plot.rowAt(y)];
      return { thing: domainThing(run, row.domains), time, words: `${row.name} at ${plot.words(time)}: ${words(stepAt(row, time))}` };
    },
    zoom: (factor, x) => view.zoom(factor, plotNow().timeAt(x)),
    grab: (plot = plotNow()) => (dx) => plot.pan(view, dx),
  });
}
