// Numbers with their units, and the elements that hold them. Everything goes into
// the page as text nodes, so nothing that a program says can become markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

// fillTable replaces a table's rows. A heading that starts with # is over numbers.
export function fillTable(id, headings, rows, classOf = () => "") {
  const cells = (tag, texts) => texts.map((text, i) => element(tag, headings[i][0] === "#" ? "number" : "", text));
  const head = element("tr", "", ...cells("th", headings.map((heading) => heading.replace("#", ""))));
  const body = rows.map((row, i) => element("tr", classOf(i), ...cells("td", row)));
  byId(id).replaceChildren(element("thead", "", head), element("tbody", "", ...body));
  byId(id).hidden = rows.length === 0;
}

const grouping = new Intl.NumberFormat("en");
export const count = (n) => grouping.format(n);
export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
export const percent = (part, whole) => `${((100 * part) / (whole || 1)).toFixed(1)}%`;

export function bytes(n) {
  const power = Math.min(Math.floor(Math.log2(n || 1) / 10), 4);
  return power > 0 ? `${(n / 1024 ** power).toFixed(1)} ${" KMGT"[power]}iB` : `${n} B`;
}

// duration writes picoseconds, with the digits needed to tell apart two times that
// differ by resolution, in the unit that suits scale.
export function duration(time, resolution = time / 100, scale = time) {
  const power = Math.min(Math.max(Math.floor(Math.log10(scale || 1) / 3), 1), 4);
  const unit = 1000 ** power;
  const digits = Math.min(Math.max(Math.ceil(Math.log10(unit / (resolution || unit)) - 1e-9), 0), 9);
  return `${(time / unit).toFixed(digits)} ${["ns", "µs", "ms", "s"][power - 1]}`;
}

export const tileName = (die, tile) => `(${tile % die.width},${Math.floor(tile / die.width)})`;
