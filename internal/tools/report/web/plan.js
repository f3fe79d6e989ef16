// Plan says where things are on a canvas that shows a part of the die. As on the
// chip's floor plan, y grows upwards.

import { clamp } from "report/view.js";

// Where a tile has its router and its cores, as shares of its size. In a small tile, or
// with long numbers, the cores lie one above the other, so that their numbers still fit.
const roomy = { router: [0.5, 0.27], cores: [[0.085, 0.47], [0.595, 0.47]], size: [0.32, 0.42], port: [0.5, 0] };
const dense = { router: [0.13, 0.13], cores: [[0.28, 0.26], [0.28, 0.62]], size: [0.68, 0.33], port: [0, 0.5] };

const aspect = 1.5; // columns for each row, when zoomed in

// A camera is { x, y, across }: the middle of what is in sight, and its width, in tiles.
export const wholeDie = ({ width, height }) => ({ x: width / 2, y: height / 2, across: Math.max(width, aspect * height) });

// cameraOn takes in some tiles, with enough around them to look like a mesh.
export function cameraOn({ width }, tiles) {
  const range = (places) => [Math.min(...places), Math.max(...places) + 1];
  const [left, right] = range(tiles.map((tile) => tile % width)), [bottom, top] = range(tiles.map((tile) => Math.floor(tile / width)));
  return { x: (left + right) / 2, y: (bottom + top) / 2, across: Math.max(right - left, aspect * (top - bottom), 3) };
}

export class Plan {
  constructor(die, camera, { width, height, em }) {
    const columns = clamp(Math.round(camera.across), 1, die.width), rows = clamp(Math.ceil(camera.across / aspect - 0.01), 1, die.height);
    const first = (middle, length, whole) => clamp(Math.round(middle - length / 2), 0, whole - length);
    this.die = die;
    this.part = { x: first(camera.x, columns, die.width), y: first(camera.y, rows, die.height), columns, rows };
    this.tiles = [...die.domains.keys()].filter((tile) => this.shows(tile));
    this.margin = 2.4 * em; // for the memory controllers
    const across = (width - 2 * this.margin) / columns, down = (height - 1.3 * em) / rows;
    this.dx = Math.min(across, 1.3 * down);
    this.dy = Math.min(down, 1.3 * across);
    this.unit = Math.min(this.dx, this.dy);
    this.lane = clamp(this.unit / 26, 1.1, 0.35 * em);
    this.tile = this.dx < 60 || die.cores.length > 100 ? dense : roomy;
    this.left = (width - this.dx * columns) / 2;
    this.bottom = (height - 1.3 * em + this.dy * rows) / 2;
  }

  shows(tile) {
    const { part, die } = this, x = (tile % die.width) - part.x, y = Math.floor(tile / die.width) - part.y;
    return x >= 0 && x < part.columns && y >= 0 && y < part.rows;
  }

  // place returns a point of the canvas in tiles, as a camera has it.
  place(x, y) {
    return { x: this.part.x + (x - this.left) / this.dx, y: this.part.y + (this.bottom - y) / this.dy };
  }

  // point returns a point of a tile, given as shares of its size.
  point(tile, [x, y]) {
    const { die, part } = this;
    return [this.left + ((tile % die.width) - part.x + x) * this.dx, this.bottom - (Math.floor(tile / die.width) - part.y + 1 - y) * this.dy];
  }

  router(tile) {
    return this.point(tile, this.tile.router);
  }

  coreBox(core) {
    return [...this.point(core >> 1, this.tile.cores[core & 1]), this.tile.size[0] * this.dx, this.tile.size[1] * this.dy];
  }

  // port is where a core's wire leaves it.
  port(core) {
    const [x, y, width, height] = this.coreBox(core);
    return [x + this.tile.port[0] * width, y + this.tile.port[1] * height];
  }

  // laneOf gives each direction of a link a line of its own: traffic keeps to the right.
  laneOf({ from, to }) {
    const [x0, y0] = this.router(from), [x1, y1] = this.router(to), x = -Math.sign(y1 - y0) * this.lane, y = Math.sign(x1 - x0) * this.lane;
    return [[x0 + x, y0 + y], [x1 + x, y1 + y]];
  }

  // route goes from one UE's core to another's: along X first, and then along Y.
  route({ from, to }) {
    const { cores } = this.die, a = this.router(cores[from] >> 1), b = this.router(cores[to] >> 1);
    return [this.port(cores[from]), a, [b[0], a[1]], b, this.port(cores[to])];
  }

  clipped(pen, draw, spare = 2) {
    const width = this.dx * this.part.columns, height = this.dy * this.part.rows;
    pen.clipped(this.left - spare, this.bottom - height - spare, width + 2 * spare, height + 2 * spare, draw);
  }
}
