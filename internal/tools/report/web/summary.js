// The figures for the whole run. They come from the trace's totals, so they are
// exact even where records were dropped.

import { measures, total } from "report/matrix.js";
import { byId, bytes, count, duration, element, fillTable, percent, plural, tileName } from "report/text.js";

function addHeader({ command, die, sim, seed, ues, pairs, end }) {
  document.title = `${command.join(" ")} · gorcce report`;
  byId("command").textContent = command.join(" ");
  const clock = sim ? `virtual clock, ${Math.round(die.mhz)} MHz` : "the host’s clock";
  byId("setting").textContent = `${plural(ues.length, "UE")} · ${die.width} × ${die.height} tiles · ${clock}${seed === "0" ? "" : ` · seed ${seed}`}`;

  const times = ["computing", "transferring", "waiting"].map((name) => [name, ues.reduce((sum, ue) => sum + ue[name], 0)]);
  const whole = times.reduce((sum, [, time]) => sum + time, 0);
  const figures = [
    [sim ? "virtual time" : "real time", duration(end)],
    ["messages", count(total(pairs, measures.messages))],
    ["bytes", count(total(pairs, measures.bytes))],
    ["barrier signals", count(total(pairs, measures.signals))],
    ...times.map(([name, time]) => [name, percent(time, whole)]),
  ];
  byId("figures").append(...figures.map(([name, value]) => element("div", "", element("dt", "", name), element("dd", "", value))));
}

function addGap({ gap, events }) {
  if (!gap) return;
  byId("gap").hidden = byId("dropped").hidden = false;
  byId("gap").textContent = `${count(gap.events)} of this run’s ${count(events)} events were dropped: those from about ${duration(gap.from)} ` +
    `to ${duration(gap.to)}. The totals, the links and the matrix count them all. The MPB and the frequencies miss whatever changed in that time.`;
}

export function addSummary(run) {
  const { trace, die } = run;
  addHeader(trace);
  addGap(trace);
  const calls = [...trace.calls].sort((a, b) => b.time - a.time).slice(0, 100);
  fillTable("calls", ["call", "line", "#count", "#all UEs’ time", "#mean", "#waiting"],
    calls.map((c) => [c.name, run.siteName(c.site), count(c.count), duration(c.time), duration(c.time / (c.count || 1)), percent(c.waiting, c.time)]));
  const links = trace.links.slice(0, 5).map((link) => [`tile ${tileName(die, link.from)} → ${tileName(die, link.to)}`, bytes(link.bytes)]);
  const controllers = die.controllers.filter((c) => c.bytes > 0).map((c) => [`memory controller at ${tileName(die, c.tile)}`, bytes(c.bytes)]);
  const rows = [...links, ...controllers];
  fillTable("links", ["link", "#traffic, in whole lines"], rows.length ? rows : [["Nothing left its tile.", ""]]);
}
