// Builds the page. A Run is what happened, a View is what the reader has chosen
// to look at, and each of the other modules draws one part of the page from those.

import { addCall } from "report/call.js";
import { addControls } from "report/controls.js";
import { addMatrix } from "report/matrix.js";
import { addMesh } from "report/mesh.js";
import { addMPB } from "report/mpb.js";
import { addPath, criticalPath } from "report/path.js";
import { addPower } from "report/power.js";
import { addProblems } from "report/problems.js";
import { Run } from "report/run.js";
import { addSummary } from "report/summary.js";
import { byId } from "report/text.js";
import { addTimeline } from "report/timeline.js";
import { View } from "report/view.js";

const run = new Run(JSON.parse(byId("trace").textContent));
export const view = new View(run);
const path = criticalPath(run);

document.body.classList.toggle("native", !run.trace.sim);
document.body.classList.toggle("troubled", run.trace.problems.length > 0);
addControls(view);
addSummary(run);
addMesh(view);
addTimeline(view, path);
addMPB(view);
addCall(view);
addMatrix(view);
if (run.trace.sim) {
  addPath(run, path);
  addPower(view);
}
view.select(0);
addProblems(view);
view.onChange(() => document.body.classList.add("drawn"));
