// What an MPB holds at a moment, and the parts that the library cuts it into.

import { programFlag } from "report/flags.js";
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

function listed(items) {
  return items.slice(0, mostListed).join("; ") + (items.length > mostListed ? `; and ${count(items.length - mostListed)} more` : "");
}

// parts returns the MPB's parts from the bottom up, each with words for its contents.
export function parts({ die: { mpb: layout }, library }, mpb) {
  const written = [...mpb.flagBytes].sort((a, b) => a[0] - b[0]);
  const ownFlags = (from, to) => listed(written.filter(([offset]) => offset >= from && offset < to).flatMap(([offset, byte]) => library.contents(offset, byte)));
  const unread = (from, to) => {
    const lines = mpb.lines.subarray(from / lineSize, to / lineSize).filter((line) => line === Line.unread).length;
    return lines ? `${plural(lines, "line")} not yet read` : "";
  };
  const flagsIn = (from, to) => [...mpb.flags.values()].filter(({ offset }) => offset >= from && offset < to);
  const flags = (from, to) => listed(flagsIn(from, to).map(({ offset, mask }) =>
    `${programFlag(offset, mask)} ${mpb.flagBytes.get(offset) & mask ? "set" : "clear"}`));
  const blocks = [...mpb.blocks].sort((a, b) => a[0] - b[0]).slice(0, 4 * mostListed);
  // A gory program's blocks may take the place of the library's parts.
  const own = [...library.parts, ["transfer buffer", layout.buffer, layout.size, false]]
    .map(([name, from, to, holdsFlags]) => [name, from, Math.min(to, blocks[0]?.[0] ?? to), holdsFlags ? ownFlags : unread]);
  return [
    ...own.filter(([, from, to]) => from < to),
    ...blocks.map(([from, size]) => (flagsIn(from, from + size).length ? ["allocated flags", from, from + size, flags] : ["allocated", from, from + size, unread])),
  ].map(([name, from, to, describe]) => ({ name, from, to, contents: describe(from, to) }));
}
