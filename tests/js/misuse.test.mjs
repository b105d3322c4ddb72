// Every public call, given wrong arguments or no memory, answers with a result or a MarrowError.
import assert from "node:assert/strict";
import { test } from "node:test";

import { MarrowError } from "marrow-motion";

import { CALLS, ENTRIES } from "../support/sound-calls.mjs";
import { fillHeaps } from "../support/wasm-heaps.mjs";
import { aliased, spoilt } from "../support/wrong-arguments.mjs";

const NOT_CALLS = [
  "init",
  "initFbx",
  "MarrowError",
  "BODY_PARTS",
  "PROP_PART",
  "AXES",
  "UNITS",
  "CLEANUPS",
  "SAVE_FORMATS",
];
// With the protected ones, by which a subclass takes part.
const ANY_HANDLE_HAS = ["constructor", "dispose", "clone", "onDispose", "onFirstUse", "readTarget"];

/** What can be compared of a result. Handles and three.js's objects have identities. */
function plain(value) {
  if (ArrayBuffer.isView(value)) return value.slice();
  if (Array.isArray(value)) return value.map(plain);
  if (value?.constructor !== Object)
    return Object(value) === value ? value.constructor.name : value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)]));
}

/** A call on an object of its own, if it is a method. */
function prepare(entry, name) {
  const [owner, method] = name.split(".");
  const subject = ENTRIES[entry][owner.split(" ")[0]];
  const self = method && new subject(...CALLS[entry][owner]());
  const call = async (args) => {
    const result = await (self
      ? self[method](...args)
      : /^[A-Z]/.test(name)
        ? new subject(...args)
        : subject(...args));
    if (!self) result?.dispose?.();
    return plain(result);
  };
  return { self, call, args: CALLS[entry][name]() };
}

async function outcomeOf(call, args) {
  try {
    return { result: await call(args) };
  } catch (error) {
    const isClear = error instanceof MarrowError && error.code !== "internal";
    return isClear
      ? { code: error.code }
      : {
          fault: String(error.stack ?? error)
            .split("\n", 2)
            .join(""),
        };
  }
}

async function faultsOf(entry, name) {
  const faults = [];
  const fresh = () => prepare(entry, name);
  const used = fresh();
  const expected = await used.call(used.args);

  for (const [how, args] of spoilt(CALLS[entry][name]())) {
    const { fault } = await outcomeOf(used.call, args);
    if (fault) faults.push(`${how}: ${fault}`);
  }
  for (const [how, together, apart] of [...aliased(CALLS[entry][name]())]) {
    const [shared, separate] = [
      await outcomeOf(fresh().call, together),
      await outcomeOf(fresh().call, apart),
    ];
    if (shared.code !== "bad-argument") assert.deepEqual(shared, separate, how);
  }
  for (const room of [
    { mayGrow: true },
    ...[0, 300, 3000, 30_000, 200_000].map((spare) => ({ spare })),
  ]) {
    const { call, args, self } = fresh();
    const empty = fillHeaps(room);
    const outcome = await outcomeOf(call, args);
    empty();
    const isRefused = !room.mayGrow && outcome.code === "out-of-memory";
    assert.deepEqual(
      isRefused ? { result: await call(CALLS[entry][name]()) } : outcome,
      { result: expected },
      JSON.stringify(room),
    );
    self?.dispose?.();
  }
  // A listener may be taken off in any clean-up, in any order.
  if (used.self?.[Symbol.dispose] && !name.endsWith(".off")) {
    used.self.dispose();
    assert.deepEqual(await outcomeOf(used.call, used.args), { code: "disposed" });
  }
  const again = fresh();
  assert.deepEqual(await again.call(again.args), expected);
  return faults;
}

for (const [entry, calls] of Object.entries(CALLS)) {
  test(`each export of ${entry} has a sound call here`, () => {
    const exported = Object.entries(ENTRIES[entry]).filter(([name]) => !NOT_CALLS.includes(name));
    const names = exported.flatMap(([name, value]) => {
      const own = Object.entries(Object.getOwnPropertyDescriptors(value.prototype ?? {}));
      const methods = own.filter(([key, member]) => member.value && !ANY_HANDLE_HAS.includes(key));
      return [name, ...methods.map(([key]) => `${name}.${key}`)];
    });
    const tried = Object.keys(calls).map((name) => name.replace(/ [^.]*/, ""));
    assert.deepEqual(
      names.filter((name) => !tried.includes(name)),
      [],
    );
  });
  for (const name of Object.keys(calls)) {
    test(`${name} survives misuse`, async () => assert.deepEqual(await faultsOf(entry, name), []));
  }
}
