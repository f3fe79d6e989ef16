// The critical path: the chain of work that decided when the run ended. Speeding
// up anything else would not have shortened it.

import { State, stateNames } from "report/run.js";
import { byId, duration, fillTable, percent, plural } from "report/text.js";

// criticalPath starts from the UE that was last, and walks back in time. Wherever
// that UE was held up, the path moves to the UE whose write let it go on. It
// returns legs, { ue, from, to }, in the order of time.
export function criticalPath({ trace, tracks, records }) {
  if (!trace.sim) return [];
  const start = trace.gap?.to ?? 0, legs = [];
  const unvisited = tracks.map((track) => track.causes.length);
  let ue = tracks.reduce((last, track, i) => (track.latest > tracks[last].latest ? i : last), 0);
  for (let to = tracks[ue].latest; to > start;) {
    const { causes } = tracks[ue];
    let cause;
    do cause = causes[--unvisited[ue]];
    while (records.time[cause] > to);
    const written = cause === undefined ? 0 : records.time[cause] - records.size[cause];
    legs.push({ ue, from: Math.max(written, start), to });
    [ue, to] = [records.peer[cause], written];
  }
  return legs.reverse();
}

// costs returns the path's time by the call that it is in, largest first.
function costs(run, path) {
  const byCall = new Map(), outside = -1;
  const charge = (kind, time) => byCall.set(kind, (byCall.get(kind) ?? 0) + time);
  for (const { ue, from, to } of path) {
    const track = run.tracks[ue];
    let left = to - from;
    for (let i = Math.max(track.callAt(from), 0); track.begins[i] < to; i++) {
      const { kind, begin, end } = track.calls[i], time = Math.max(Math.min(end, to) - Math.max(begin, from), 0);
      charge(kind, time);
      left -= time;
    }
    charge(outside, left);
  }
  return [...byCall].filter(([, time]) => time > 0).sort((a, b) => b[1] - a[1]).map(([kind, time]) => {
    const call = run.trace.calls[kind];
    return { name: call?.name ?? stateNames[State.computing], site: call ? run.siteName(call.site) : "", time };
  });
}

export function addPath(run, path) {
  const length = path.reduce((sum, leg) => sum + leg.to - leg.from, 0), ues = new Set(path.map((leg) => leg.ue));
  byId("path-facts").textContent = `The chain of work that decides when the run ends: ${duration(length)} on ${plural(ues.size, "UE")}, ` +
    `with ${plural(Math.max(path.length - 1, 0), "handover")}.${run.trace.gap ? " It is traced back only as far as the dropped events." : ""}`;
  const rows = costs(run, path).slice(0, 8).map(({ name, site, time }) => [name, site, duration(time), percent(time, length)]);
  fillTable("path", ["spent in", "line", "#time", "#share"], rows);
}
