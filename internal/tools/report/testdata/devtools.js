// Gives the traces that browser_test.go has put in a folder to the reader of Chrome's DevTools.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as flows from "@paulirish/trace_engine/models/trace/handlers/FlowsHandler.js";
import { sortTraceEventsInPlace } from "@paulirish/trace_engine/models/trace/helpers/Trace.js";

const ueOf = ({ tid }) => (tid % 10_000) - 1; // a further thread has a track of its own

for (const name of ["relay", "stencil", "sum", "native", "race", "tags", "threads", "version1"]) {
  test(`${name}: every arrow goes from its sender to its receiver`, async () => {
    const { traceEvents, gorcce } = JSON.parse(readFileSync(join(process.argv[2], `${name}.json`), "utf8"));
    sortTraceEventsInPlace(traceEvents);
    flows.reset();
    traceEvents.forEach(flows.handleEvent);
    await flows.finalize();
    const drawn = {}, sent = {};
    for (const [tail, head] of flows.data().flows) {
      const pair = `${ueOf(tail)} to ${ueOf(head)}`;
      drawn[pair] = (drawn[pair] ?? 0) + 1;
    }
    for (const { from, to, program, collective, signals = 0 } of gorcce.pairs) sent[`${from} to ${to}`] = (program?.messages ?? 0) + (collective?.messages ?? 0) + signals;
    assert.deepEqual(drawn, sent);
  });
}
