// The library's own part of an MPB, which differs between the versions of a trace. Each
// gives its parts, as [name, from, to, holdsFlags], and words for some bits of a flag byte.

const bitsOf = (byte) => [0, 1, 2, 3, 4, 5, 6, 7].filter((bit) => (byte >> bit) & 1);

// Each flag is an array, with a bit for each UE that writes it.
function arrays({ flags, array, buffer }) {
  const name = (offset) => flags[Math.floor(offset / array)];
  return {
    parts: [["the library’s flags", 0, buffer, true]],
    name,
    contents: (offset, byte) => bitsOf(byte).map((bit) => `“${name(offset)}” set by UE ${8 * (offset % array) + bit}`),
    isHeader: () => false,
  };
}

// Version 1 has a byte for each UE, with counters in it, and a header for each message.
function counters({ collectiveFlags, arrivalFlags, headers, buffer }) {
  const fields = (offset) => Object.entries(offset < collectiveFlags ? { sent: 3, ready: 12, offer: 16, posted: 32 } : { sent: 3, ready: 12, signal: 48 });
  const within = (offset, bits) => fields(offset).filter(([, mask]) => mask & bits);
  return {
    parts: [["message flags", 0, collectiveFlags, true], ["collective flags", collectiveFlags, arrivalFlags, true], ["arrival flags", arrivalFlags, headers, true], ["headers", headers, buffer, false]],
    name: (offset, bits) => (offset >= arrivalFlags ? "arrival" : within(offset, bits).map(([field]) => field).join(", ") || "lane"),
    contents: (offset, byte) => (offset >= arrivalFlags ? bitsOf(byte).map((bit) => `set by UE ${8 * (offset - arrivalFlags) + bit}`) :
      within(offset, byte).map(([field, mask]) => `“${field}” of UE ${offset % collectiveFlags} at ${(byte & mask) >> bitsOf(mask)[0]}`)),
    isHeader: (offset) => offset >= headers && offset < buffer,
  };
}

export const libraryPart = (layout) => (layout.flags ? arrays(layout) : counters(layout));

// programFlag names one of the program's flags, which is a byte or a bit.
export const programFlag = (offset, mask) => `flag ${offset}${mask === 0xff ? "" : ` bit ${Math.log2(mask)}`}`;
