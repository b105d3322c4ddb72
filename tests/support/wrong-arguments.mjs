// Spoils a sound list of arguments in one place at a time.
const MAX_DEPTH = 4;
// A glTF character's file, which users only pass on.
const OPAQUE = "container";

const isPlain = (value) => value?.constructor === Object;

function detached(array) {
  const copy = globalThis[array[Symbol.toStringTag]].from(array);
  structuredClone(copy, { transfer: [copy.buffer] });
  return copy;
}

function wrongArrays(array) {
  const isBig = typeof array[0] === "bigint";
  const filled = (value) => (isBig ? array : Float64Array.from(array).fill(value));
  return {
    "one short": array.slice(1),
    doubled: Array.isArray(array)
      ? [...array, ...array]
      : array.constructor.from([...array, ...array]),
    "with a hole": Object.assign(new Array(array.length), { 1: array[1] }),
    "of BigInt": new BigInt64Array(array.length),
    ...(Array.isArray(array) && typeof array[0] !== "number"
      ? {}
      : {
          NaN: filled(NaN),
          infinite: filled(Infinity),
          huge: filled(1e30),
          negative: filled(-7),
          zero: filled(0),
        }),
    ...(Array.isArray(array) ? {} : { detached: detached(array) }),
  };
}

function wrongValues(value) {
  const any = {
    undefined,
    null: null,
    NaN,
    text: "x",
    object: {},
    array: [],
    bigint: 7n,
    symbol: Symbol("x"),
  };
  if (typeof value === "number") {
    return {
      ...any,
      zero: 0,
      negative: -1,
      fraction: 0.5,
      tiny: 1e-300,
      large: 2 ** 31 - 1,
      huge: 1e300,
    };
  }
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  return { ...any, number: 3, ...(isList ? wrongArrays(value) : {}) };
}

/** Each place in the arguments: its path and value. Of a list, only the first item is entered. */
function* places(value, path = []) {
  if (path.length > 0) yield [path, value];
  if (path.length >= MAX_DEPTH || path.at(-1) === OPAQUE) return;
  const isArguments = path.length === 0;
  const keys =
    isPlain(value) || isArguments
      ? Object.keys(value)
      : Array.isArray(value) && value.length
        ? [0]
        : [];
  for (const key of keys) yield* places(value[key], [...path, key]);
}

function replaced(value, [key, ...rest], replacement) {
  if (key === undefined) return replacement;
  const copy = Array.isArray(value) ? [...value] : { ...value };
  copy[key] = replaced(value[key], rest, replacement);
  return copy;
}

/** Pairs of a description and the spoilt arguments. */
export function* spoilt(args) {
  const all = [...places(args)];
  for (const [path, value] of all) {
    for (const [how, wrong] of Object.entries(wrongValues(value))) {
      yield [`argument ${path.join(".")} as ${how}`, replaced(args, path, wrong)];
    }
  }
}

/**
 * For each output array, which is one that holds only zeros, and each input that could share its
 * memory: arguments where it does, and arguments with the same values where it does not.
 */
export function* aliased(args) {
  const arrays = [...places(args)].filter(([, value]) => /^Float/.test(value?.constructor?.name));
  for (const [outPath, out] of arrays.filter(([, value]) => value.every((item) => item === 0))) {
    for (const [inPath, input] of arrays.filter(([, value]) => value.some(Boolean))) {
      const shared = new out.constructor(Math.max(out.length, input.length));
      shared.set(input);
      const given = (from, to) => replaced(replaced(args, inPath, from), outPath, to);
      const apart = given(shared.slice(0, input.length), out.slice());
      const together = given(shared.subarray(0, input.length), shared.subarray(0, out.length));
      yield [`${outPath.join(".")} over ${inPath.join(".")}`, together, apart];
    }
  }
}
