// What the reader has chosen: a moment, a UE, and the part of the timeline in sight.
// Every picture draws from this, and every control changes it.

const shortestSpan = 10_000; // picoseconds

export const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

export class View {
  time = 0;
  ue = 0;
  call = -1; // an index into the UE's calls
  problem = null; // the one that the pictures mark
  from = 0;
  firstRow = 0;
  #painters = [];
  #due = false;

  constructor(run) {
    this.run = run;
    this.to = run.end;
    this.rows = run.size;
  }

  get span() {
    return this.to - this.from;
  }

  // onChange adds a painter. Painters run once for each frame in which something changed.
  onChange(paint) {
    this.#painters.push(paint);
  }

  changed() {
    if (this.#due) return;
    this.#due = true;
    requestAnimationFrame(() => {
      this.#due = false;
      for (const paint of this.#painters) paint();
    });
  }

  // select chooses a moment and a UE, and brings both into sight.
  select(time, ue = this.ue) {
    this.time = clamp(Math.round(time), 0, this.run.end);
    if (this.time < this.from || this.time > this.to) this.show(this.time - this.span / 10, this.span);
    const other = ue !== this.ue;
    this.ue = clamp(ue, 0, this.run.size - 1);
    if (other) this.showRows(clamp(this.firstRow, this.ue - this.rows + 1, this.ue));
    this.call = this.run.tracks[this.ue].callAt(this.time);
    this.changed();
  }

  selectCall(index) {
    const call = this.run.tracks[this.ue].calls[index];
    if (!call) return;
    this.select((call.begin + call.end) / 2);
    this.call = index;
  }

  show(from, span) {
    const fitted = Math.min(Math.max(span, shortestSpan), this.run.end);
    this.from = clamp(from, 0, this.run.end - fitted);
    this.to = this.from + fitted;
    this.changed();
  }

  // zoom keeps one moment where it is on the screen.
  zoom(factor, fixed = clamp(this.time, this.from, this.to)) {
    const span = Math.max(this.span / factor, shortestSpan);
    this.show(fixed - ((fixed - this.from) * span) / this.span, span);
  }

  showRows(first, rows = this.rows) {
    this.rows = clamp(rows, 1, this.run.size);
    this.firstRow = clamp(Math.round(first), 0, this.run.size - this.rows);
    this.changed();
  }
}
