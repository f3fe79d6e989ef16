// Deadlocks, failures and the checker's findings, at the top of the page. The
// pictures mark one of them at a time.

import { markedAccess } from "report/mpb.js";
import { markLetter, mostLetters } from "report/pen.js";
import { byId, element } from "report/text.js";

// focus marks a problem, and goes to one of its marks.
function focus(view, problem, mark) {
  const { run } = view;
  view.problem = problem;
  if (!mark) return view.select(run.end);
  // A deadlock's marks are all at the end, so there the view takes in the calls that hang.
  const times = problem.marks.flatMap(({ ue, time }) => [time, run.tracks[ue].begins[run.tracks[ue].callAt(time)] ?? time]);
  const from = Math.min(...times), span = Math.max(Math.max(...times) - from, 1e6);
  view.show(from - span, 2.6 * span);
  if (problem.marks.length <= mostLetters) {
    for (const m of problem.marks) m.access ??= markedAccess(run, m);
  }
  return view.select(run.records.time[mark.access] ?? mark.time, mark.ue);
}

function button(text, action) {
  const node = element("button", "", text);
  node.addEventListener("click", action);
  return node;
}

function describe(view, problem) {
  const { marks } = problem, { records } = view.run, lettered = marks.length <= mostLetters;
  const shown = marks.slice(0, lettered ? mostLetters : 2);
  const buttons = shown.map((mark, i) => {
    const text = [lettered && `${markLetter(i)}:`, `UE ${mark.ue}`, shown.length <= 3 && mark.label].filter(Boolean).join(" ");
    return Object.assign(button(text, () => focus(view, problem, mark)), { title: mark.label });
  });
  const owner = lettered && marks.map((mark) => records.peer[markedAccess(view.run, mark)]).find((peer) => peer !== undefined);
  if (Number.isInteger(owner) && marks.every((mark) => mark.peer < 0)) {
    buttons.push(button(`Show the MPB of UE ${owner}`, () => {
      focus(view, problem, marks.at(-1));
      view.select(view.time, owner);
      byId("mpb").scrollIntoView({ block: "center" });
    }));
  }
  return element("article", "notice problem", element("h2", "", problem.title), element("pre", "", problem.text), element("div", "marks", ...buttons));
}

export function addProblems(view) {
  const { problems } = view.run.trace;
  for (const problem of problems) {
    problem.cycle ??= [];
    problem.marks ??= [];
    // The members of a cycle come first: the others only wait for them.
    const inCycle = new Set(problem.cycle);
    problem.marks.sort((a, b) => inCycle.has(b.ue) - inCycle.has(a.ue));
    byId("problems").append(describe(view, problem));
  }
  if (problems.length > 0) focus(view, problems[0], problems[0].marks[0]);
}
