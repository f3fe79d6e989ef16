// What an MPB holds at a moment, and the parts that the library cuts it into.

import { Op } from "report/records.js";
import { count, plural } from "report/text.js";

export const lineSize = 32;
const mostListed = 64;
const Line = Object.freeze({ untouched: 0, read: 1, unread: 2 });

// replay returns an MPB as the records have left it by a time. Of its contents
// they know only the flags.
export function replay({ records, tracks, die }, ue, time) {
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
export function parts(layout, mpb) {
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
