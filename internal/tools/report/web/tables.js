// The tables of the whole run. They come from the trace's totals, so they are exact
// even where records were dropped.

import { bytes, count, duration, fillTable, link, linkName, percent, tileName } from "report/text.js";
import { lineThing, linkThing } from "report/things.js";

export function addTables(run) {
  const { trace, die } = run;
  const calls = [...trace.calls.entries()].sort(([, a], [, b]) => b.time - a.time).slice(0, 100);
  fillTable("calls", ["call", "#count", "#all UEs’ time", "#mean", "#waiting"],
    calls.map(([kind, c]) => [link(lineThing(run, kind)), count(c.count), duration(c.time), duration(c.time / (c.count || 1)), percent(c.waiting, c.time)]));
  fillTable("links", ["link, by tile", "#traffic, in whole lines"], [
    ...trace.links.slice(0, 6).map((busy) => [link(linkThing(run, busy), linkName(die, busy)), bytes(busy.bytes)]),
    ...die.controllers.filter((c) => c.bytes > 0).map((c) => [`memory controller at ${tileName(die, c.tile)}`, bytes(c.bytes)]),
  ]);
}
