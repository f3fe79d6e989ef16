// The clock of each power domain over the whole run: a bar whose height is the frequency.

import { Pen } from "report/pen.js";
import { byId, duration } from "report/text.js";

const mostRows = 8;

// histories returns the domains that run a UE, each with its steps, { time, mhz }.
// Domains with the same steps share a row if there are many, or if no clock changes.
function histories({ die, records, clocks }) {
  const steps = new Map(die.cores.map((core) => [die.domains[core >> 1], [{ time: 0, mhz: Math.round(die.mhz) }]]));
  for (const i of clocks) {
    const own = steps.get(records.addr[i]);
    if (own && own.at(-1).mhz !== records.value[i]) own.push({ time: records.time[i], mhz: records.value[i] });
  }
  const rows = new Map();
  for (const [domain, own] of [...steps].sort((a, b) => a[0] - b[0])) {
    const key = steps.size > mostRows || clocks.length === 0 ? JSON.stringify(own) : domain;
    if (!rows.has(key)) rows.set(key, { domains: [], steps: own });
    rows.get(key).domains.push(domain);
  }
  return [...rows.values()].map(({ domains, steps: own }) => ({ name: domains.length > 1 ? `${domains.length} domains` : `domain ${domains[0]}`, steps: own }));
}

export function addPower(view) {
  const { run } = view, canvas = byId("power"), pen = new Pen(canvas), rows = histories(run);
  const highest = rows.flatMap((row) => row.steps).reduce((most, step) => Math.max(most, step.mhz), 1);
  const mhzNow = ({ steps }) => steps.findLast((step) => step.time <= view.time).mhz;
  canvas.style.height = `${3 + Math.min(2.2 * rows.length, Math.max(18, 1.1 * rows.length))}rem`;
  view.onChange(() => {
    pen.reset();
    const { em, color } = pen, left = 6 * em, width = pen.width - left - 5 * em, bottom = pen.height - 1.5 * em, dy = bottom / rows.length;
    const x = (time) => left + (time / run.end) * width;
    pen.backdrop("", () => {
      rows.forEach(({ name, steps }, row) => {
        pen.text(name, left - 8, (row + 0.5) * dy, { align: "right" });
        pen.box(left, (row + 0.1) * dy, width, 0.8 * dy, { fill: color.tile });
        steps.forEach(({ time, mhz }, i) => {
          const height = (0.8 * dy * mhz) / highest, length = x(steps[i + 1]?.time ?? run.end) - x(time), top = (row + 0.9) * dy - height;
          pen.box(x(time), top, length, height, { fill: color.little });
          pen.line([[x(time), top], [x(time) + length, top]], color.much, 2);
          pen.text(`${mhz} MHz`, x(time) + length / 2, (row + 0.55) * dy, { color: color.ink, room: length });
        });
      });
      pen.text("0", left, bottom + 0.8 * em);
      pen.text(duration(run.end), left + width, bottom + 0.8 * em);
    });
    pen.line([[x(view.time), 0], [x(view.time), bottom]], color.ink, 2);
    rows.forEach((row, i) => pen.text(`${mhzNow(row)} MHz`, left + width + 8, (i + 0.5) * dy, { align: "left", color: color.ink, bold: true }));
    canvas.ariaLabel = `Clocks now: ${rows.map((row) => `${row.name} ${mhzNow(row)} MHz`).join(", ")}`;
  });
}
