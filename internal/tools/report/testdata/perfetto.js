// Gives the traces that browser_test.go has put in a folder to Perfetto's own reader: the
// WebAssembly that its web page runs, in the folder that $PERFETTO names.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { runInNewContext } from "node:vm";

const part = (name) => readFileSync(join(process.env.PERFETTO, name));

// The reader takes protocol buffers, of which these are enough.
const varint = (n) => (n < 128 ? [n] : [128 + (n % 128), ...varint(Math.floor(n / 128))]);
const number = (field, n) => Buffer.from([...varint(8 * field), ...varint(n)]);
const bytes = (field, ...data) => Buffer.concat([Buffer.from([...varint(8 * field + 2), ...varint(Buffer.concat(data).length)]), ...data]);

// load returns a function that asks about a trace in SQL, and gets one string.
async function load(trace) {
  const replies = [], port = { postMessage: (data) => replies.push(Buffer.from(data)) };
  const worker = {
    console: { ...console, log() {}, warn() {} }, performance, TextDecoder, Uint8Array, setTimeout, crypto, location: { href: "" }, importScripts: () => {},
    XMLHttpRequest: class { response = part("trace_processor.wasm"); open() {} send() {} },
  };
  runInNewContext(part("engine_bundle.js").toString(), Object.assign(worker, { self: worker }));
  await new Promise(setImmediate);
  worker.onmessage({ data: port });
  let sequence = 0;
  const call = (method, ...argument) => port.onmessage({ data: bytes(1, number(1, ++sequence), number(2, method), ...argument) });
  for (let at = 0; at < trace.length; at += 1 << 24) call(1, bytes(101, trace.subarray(at, at + (1 << 24))));
  call(2);
  return (sql) => {
    replies.length = 0;
    call(3, bytes(103, bytes(1, Buffer.from(`select char(2) || ifnull((${sql}), '') || char(3)`))));
    const reply = Buffer.concat(replies), end = reply.lastIndexOf("\x03\0");
    assert.ok(end >= 0, reply.toString());
    return reply.toString("utf8", reply.lastIndexOf(2, end) + 1, end);
  };
}

for (const name of ["relay", "sum", "native", "tags", "threads", "version1"]) {
  test(`${name}: nothing is dropped, and every arrow goes from its sender to its receiver`, async () => {
    const trace = readFileSync(join(process.argv[2], `${name}.json`)), { pairs, calls } = JSON.parse(trace).gorcce, ask = await load(trace);
    const ueOf = (end) => `(select tid % 10000 - 1 from slice s join thread_track t on s.track_id = t.id join thread using (utid) where s.id = slice_${end})`;
    const drawn = ask(`select group_concat(line) from (select a || ' to ' || b || ': ' || count(*) as line from (select ${ueOf("out")} as a, ${ueOf("in")} as b from flow) group by a, b order by a, b)`);
    const sent = pairs.map(({ from, to, program, collective, signals = 0 }) => `${from} to ${to}: ${(program?.messages ?? 0) + (collective?.messages ?? 0) + signals}`);
    assert.equal(ask("select group_concat(name || ' ' || value) from stats where severity != 'info' and value > 0"), "");
    assert.equal(Number(ask("select count(*) from slice where category = 'call'")), calls.reduce((sum, call) => sum + call.count, 0));
    // Later releases than this one turn an arrow round if its head's slice began first.
    assert.equal(ask("select count(*) from flow join slice tail on tail.id = slice_out join slice head on head.id = slice_in where tail.ts > head.ts"), "0");
    assert.deepEqual(drawn.split(","), sent);
  });
}
