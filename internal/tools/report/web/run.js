// Replays the records once, into what the pictures need: each UE's states and
// calls, the messages, and the steps that touch each MPB. Times are picoseconds.

import { Op, unpack, wholeMessage } from "report/records.js";

export const State = Object.freeze({ computing: 0, transferring: 1, waiting: 2, dropped: 3, absent: 4 });
export const stateNames = Object.keys(State);

// lastAtOrBefore returns the index of the last sorted value that is at most x, or -1.
export function lastAtOrBefore(sorted, x) {
  let low = 0, high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= x) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

// Track is the life of one UE.
class Track {
  times = [0]; // when each state began
  states = [State.computing];
  begins = []; // when each call began
  calls = []; // { kind, begin, end, first, last }: steps[first] to steps[last] are its records
  steps = [];
  causes = []; // the records that say who ended a wait
  mpb = []; // anybody's records that concern this UE's MPB
  open = null; // the call that has not returned
  signal = null; // the one that it has begun, and whose flag it has yet to write
  unstaged = []; // the messages of a collective that it has begun, and has no data for yet
  fetching = new Map(); // by peer: when the open call began to get from its MPB
  latest = 0;

  become(state, time) {
    if (this.times.at(-1) === time) {
      this.times.pop();
      this.states.pop();
    }
    if (this.states.at(-1) !== state) {
      this.times.push(time);
      this.states.push(state);
    }
  }

  enter(kind, time) {
    this.open = { kind, begin: time, end: time, first: this.steps.length, last: 0 };
    this.calls.push(this.open);
    this.begins.push(time);
    if (this.fetching.size > 0) this.fetching.clear();
  }

  leave(time) {
    if (this.open) Object.assign(this.open, { end: time, last: this.steps.length - 1 });
    this.open = null;
    this.unstaged.length = 0;
  }

  stateAt(time) {
    return this.states[lastAtOrBefore(this.times, time)];
  }

  // callAt returns the index of the latest call that began before a time, or -1.
  callAt(time) {
    const i = lastAtOrBefore(this.begins, time);
    return i > 0 && this.begins[i] === time && this.calls[i - 1].end === time ? i - 1 : i;
  }

  // eachSpan visits the states between two times, cut to fit.
  eachSpan(from, to, visit) {
    for (let i = Math.max(lastAtOrBefore(this.times, from), 0); this.times[i] < to; i++) {
      visit(this.states[i], Math.max(this.times[i], from), Math.min(this.times[i + 1] ?? to, to));
    }
  }
}

export class Run {
  // { from, to, bytes, signal, sent, leaves, lands, arrives }. It is on its route from leaves to
  // lands, and the receiver has it when it arrives. What never happens is at Infinity.
  messages = [];
  clocks = []; // the records that change a domain's frequency
  #unheard = new Map();
  #moments = null;

  constructor(trace) {
    // Go writes an empty list as null.
    for (const list of ["command", "pairs", "links", "calls", "sites", "problems", "chunks"]) trace[list] ??= [];
    this.trace = trace;
    this.die = trace.die;
    this.size = trace.ues.length;
    this.records = unpack(trace.chunks);
    this.tracks = trace.ues.map(() => new Track());
    for (let i = 0; i < this.records.count; i++) this.#replay(i);
    // A wait that never ends may begin at the last moment, and needs room to be seen.
    const hangs = this.tracks.some((track) => track.states.at(-1) === State.waiting);
    this.end = Math.max(Math.round(trace.end * (hangs ? 1.2 : 1)), 1);
    for (const track of this.tracks) {
      if (track.open) track.open.unfinished = true;
      track.leave(this.end);
    }
  }

  #replay(i) {
    const { op, ue, time, peer, call } = this.records;
    const track = this.tracks[ue[i]], now = time[i];
    switch (op[i]) {
      case Op.enter:
        track.enter(call[i], now);
        track.become(State.transferring, now);
        break;
      case Op.leave:
        track.leave(now);
        track.become(State.computing, now);
        break;
      case Op.start:
        track.become(State.absent, track.latest);
        track.become(State.computing, now);
        break;
      case Op.exit:
        track.become(State.absent, now);
        break;
      case Op.waitBegin:
        track.become(State.waiting, now);
        break;
      case Op.waitEnd:
        track.become(track.open ? State.transferring : State.computing, now);
        break;
      case Op.cause:
        track.causes.push(i);
        break;
      case Op.gap:
        this.#skip(track, now);
        break;
      case Op.put: case Op.get:
        this.tracks[peer[i]].mpb.push(i);
        this.#copy(i, track);
        this.#oneSided(i, track);
        break;
      case Op.flagWrite: case Op.flagSeen:
        this.tracks[peer[i]].mpb.push(i);
        if (op[i] === Op.flagWrite) this.#land(track, peer[i], now);
        break;
      case Op.alloc: case Op.free: case Op.flagAlloc: case Op.flagFree: case Op.buffer:
        track.mpb.push(i);
        break;
      case Op.send: case Op.receive:
        this.#pair(i, track);
        break;
      case Op.offChipWrite: case Op.offChipRead: case Op.release:
        this.#oneSided(i, track);
        break;
      case Op.frequency:
        this.clocks.push(i);
        break;
    }
    track.steps.push(i);
    track.latest = now;
  }

  #skip(track, now) {
    track.leave(track.latest);
    track.become(State.dropped, track.latest);
    track.become(State.computing, now);
    for (const message of this.#unheard.values()) message.arrives = message.sent;
    this.#unheard.clear();
  }

  #pair(i, track) {
    const { op, library, ue, time, peer, addr, size } = this.records;
    const [from, to] = op[i] === Op.send ? [ue[i], peer[i]] : [peer[i], ue[i]];
    const key = ((addr[i] * 2 + (library[i] ? 1 : 0)) * this.size + from) * this.size + to;
    if (op[i] === Op.send) {
      const signal = library[i] !== 0 && size[i] === 0;
      const message = { from, to, bytes: size[i], signal, sent: time[i], leaves: Infinity, lands: Infinity, arrives: Infinity };
      track.signal = signal ? message : null;
      if (library[i] && !signal) track.unstaged.push(message);
      this.messages.push(message);
      this.#unheard.set(key, message);
      return;
    }
    const message = this.#unheard.get(key);
    if (!message) return; // it was sent in the gap
    this.#unheard.delete(key);
    message.arrives = time[i];
    if (message.lands < Infinity) return;
    // A message lies in its sender's MPB until the receiver comes to get it.
    message.leaves = Math.max(message.sent, track.fetching.get(from) ?? track.times.at(-1));
    track.fetching.delete(from);
    message.lands = time[i];
  }

  // copy notes when the two copies of a message start. Neither need be at the start of a
  // call: a gather's root takes its senders in turn, and a broadcast's relay waits for the data.
  #copy(i, track) {
    const { op, peer, addr } = this.records;
    if (op[i] === Op.get) {
      if (!track.fetching.has(peer[i])) track.fetching.set(peer[i], track.latest);
    } else if (addr[i] >= this.die.mpb.buffer) {
      for (const message of track.unstaged.splice(0)) message.sent = track.latest;
    }
  }

  // A signal that is written into its receiver's MPB is there, however late the receiver looks.
  #land(track, peer, now) {
    if (track.signal?.to === peer) Object.assign(track.signal, { leaves: track.signal.sent, lands: now });
    track.signal = null;
  }

  #oneSided(i, track) {
    const { op, ue, time, peer, size, mask } = this.records;
    if (mask[i] !== wholeMessage) return;
    const [from, to] = op[i] === Op.get || op[i] === Op.offChipRead ? [peer[i], ue[i]] : [ue[i], peer[i]], sent = track.latest;
    this.messages.push({ from, to, bytes: size[i], signal: op[i] === Op.release, sent, leaves: sent, lands: time[i], arrives: time[i] });
  }

  // step returns the next moment, in a direction, at which there is something new
  // to see: a record, or a message half way along its route.
  step(time, direction) {
    if (!this.#moments) {
      const halfway = this.messages.filter((m) => m.leaves < m.lands).map((m) => Math.round((m.leaves + m.lands) / 2));
      this.#moments = new Float64Array(this.records.count + halfway.length);
      this.#moments.set(this.records.time);
      this.#moments.set(halfway, this.records.count);
      this.#moments.sort();
    }
    if (direction > 0) return this.#moments[lastAtOrBefore(this.#moments, time) + 1] ?? this.end;
    return this.#moments[lastAtOrBefore(this.#moments, time - 1)] ?? 0;
  }

  // siteName returns a site as "ring.go:21".
  siteName(index) {
    const { file, line } = this.trace.sites[index];
    return line ? `${file.split("/").at(-1)}:${line}` : file;
  }
}
