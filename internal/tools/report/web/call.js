// The chosen call: its line of the program, and each step that it took on the chip.

import { Op } from "report/records.js";
import { State } from "report/run.js";
import { byId, bytes, count, duration, element, fillTable } from "report/text.js";

const mostSteps = 200;

// flagName names a flag by its purpose. comm/link.go lays out the library's bytes.
function flagName(layout, { library, addr, mask, value }) {
  if (!library) return `flag ${addr}${mask === 0xff ? "" : ` bit ${Math.log2(mask)}`} = ${value ? "set" : "clear"}`;
  if (addr >= layout.headers) return `flag ${addr}`;
  if (addr >= layout.arrivalFlags) return "the arrival flag";
  const fields = addr < layout.collectiveFlags ? { sent: 3, ready: 12, offer: 16, posted: 32 } : { sent: 3, ready: 12, signal: 48 };
  return `flag “${Object.keys(fields).filter((name) => fields[name] & mask).join(", ") || "lane"}”`;
}

// describe returns a record as a verb and the rest of a sentence, or nothing if it is no step.
function describe({ records, die }, i) {
  const r = Object.fromEntries(["op", "library", "ue", "peer", "addr", "size", "value", "mask"].map((field) => [field, records[field][i]]));
  const whose = r.peer === r.ue ? "its own" : `UE ${r.peer}’s`, size = bytes(r.size);
  const data = r.library && r.addr >= die.mpb.headers && r.addr < die.mpb.buffer ? "the header" : size;
  const message = r.library && r.size === 0 ? "a barrier signal" : `a message of ${size}`;
  const memory = r.peer < 0 ? "shared memory" : `${whose} off-chip memory`;
  switch (r.op) {
    case Op.waitBegin: return ["wait", r.peer < 0 ? "for any UE" : `for UE ${r.peer}`];
    case Op.put: return ["put", `${data} at ${r.addr} in ${whose} MPB`];
    case Op.get: return ["get", `${data} from ${r.addr} in ${whose} MPB`];
    case Op.flagWrite: return ["write", `${flagName(die.mpb, r)} in ${whose} MPB`];
    case Op.flagSeen: return ["see", `${flagName(die.mpb, r)} in ${whose} MPB`];
    case Op.alloc: return ["allocate", `${size} at ${r.addr}`];
    case Op.free: return ["free", `${size} at ${r.addr}`];
    case Op.flagAlloc: return ["allocate", `flag ${r.addr}`];
    case Op.flagFree: return ["free", `flag ${r.addr}`];
    case Op.lock: return ["lock", `${whose} test-and-set register`];
    case Op.unlock: return ["unlock", `${whose} test-and-set register`];
    case Op.send: return ["begin", `${message} to UE ${r.peer}`];
    case Op.receive: return ["complete", `${message} from UE ${r.peer}`];
    case Op.offChipWrite: return ["write", `${size} to ${memory}`];
    case Op.offChipRead: return ["read", `${size} from ${memory}`];
    case Op.release: return ["set", `a word of ${memory} to ${r.value}`];
    case Op.acquire: return ["see", `${r.value} in a word of ${memory}`];
    case Op.frequency: return ["clock", `domain ${r.addr} at ${r.value} MHz and ${r.size / 1000} V`];
    default: return null;
  }
}

function showSource({ source, first, line }) {
  const indent = Math.min(...(source ?? []).filter((text) => text.trim()).map((text) => text.search(/\S/)));
  const lines = (source ?? []).map((text, i) => element("span", first + i === line ? "called" : "", `${String(first + i).padStart(4)}  ${text.slice(indent).replaceAll("\t", "  ")}`));
  byId("source").replaceChildren(...(lines.length ? lines : [element("span", "quiet", "The source was not at hand when the run ended.")]));
}

// showSteps lists a call's steps, or those around the present one if there are many.
function showSteps(view, call) {
  const { run } = view, { time } = run.records, all = run.tracks[view.ue].steps.slice(call.first, call.last + 1);
  const start = Math.max(Math.min(all.findLastIndex((i) => time[i] <= view.time) - mostSteps / 2, all.length - mostSteps), 0);
  const steps = all.slice(start, start + mostSteps).map((i) => ({ time: time[i], words: describe(run, i) })).filter((step) => step.words);
  const present = steps.findLastIndex((step) => step.time <= view.time), length = call.end - call.begin;
  const rows = steps.map((step) => [duration(step.time - call.begin, length / 1000, length), ...step.words]);
  if (all.length > mostSteps) rows.push(["", "", `These are the steps near the chosen moment, of about ${count(all.length)}.`]);
  fillTable("steps", ["#done after", "step", "what"], rows, (i) => (i === present ? "present" : i > present ? "future" : ""));
  const table = byId("steps"), row = table.tBodies[0].rows[present], frame = table.parentElement;
  frame.scrollTop = row ? row.offsetTop - frame.clientHeight / 2 : 0;
}

export function addCall(view) {
  const { run } = view;
  view.onChange(() => {
    const track = run.tracks[view.ue], call = track.calls[view.call];
    byId("source").hidden = byId("steps").hidden = !call;
    if (!call) {
      byId("call-title").textContent = `UE ${view.ue} has made no call yet`;
      byId("call-facts").textContent = "Click a call in the timeline, or go to the next one.";
      return;
    }
    const { name, site } = run.trace.calls[call.kind];
    let waited = 0;
    track.eachSpan(call.begin, call.end, (state, from, to) => { waited += state === State.waiting ? to - from : 0; });
    byId("call-title").textContent = view.time > call.end ? `UE ${view.ue} was last in ${name}` : `UE ${view.ue} is in ${name}`;
    const took = call.unfinished ? "never returned" : `took ${duration(call.end - call.begin)}, of which ${duration(waited)} waiting`;
    byId("call-facts").textContent = [run.siteName(site), `began at ${duration(call.begin, view.span / 1000)}`, took].filter(Boolean).join(" · ");
    showSource(run.trace.sites[site]);
    showSteps(view, call);
  });
}
