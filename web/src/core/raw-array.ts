import * as check from "./checks.js";

const NUMERIC = {
  bool: ["b", Uint8Array, 1],
  int8: ["i", Int8Array, 1],
  int16: ["i", Int16Array, 2],
  int32: ["i", Int32Array, 4],
  int64: ["i", BigInt64Array, 8],
  uint8: ["u", Uint8Array, 1],
  uint16: ["u", Uint16Array, 2],
  uint32: ["u", Uint32Array, 4],
  uint64: ["u", BigUint64Array, 8],
  float32: ["f", Float32Array, 4],
  float64: ["f", Float64Array, 8],
  float16: ["f", Float32Array, 4],
  complex64: ["c", Float32Array, 8],
  complex128: ["c", Float64Array, 16],
} as const;

type NumericDtype = keyof typeof NUMERIC;
export type Dtype = NumericDtype | "str" | "bytes";

export type NdData =
  | Int8Array
  | Int16Array
  | Int32Array
  | BigInt64Array
  | Uint8Array
  | Uint16Array
  | Uint32Array
  | BigUint64Array
  | Float32Array
  | Float64Array
  | string[];

/**
 * A numpy array, flat and in C order. `bool` is a Uint8Array, `float16` a Float32Array, and a
 * complex number two floats. `bytes` are strings of Latin-1 characters.
 */
export interface NdArray {
  data: NdData;
  shape: number[];
  dtype: Dtype;
}

/** An array to write. `data` is in C order whatever the file is to have. */
export interface NdArrayInput {
  data: NdData;
  /** By default one dimension. */
  shape?: readonly number[];
  /** By default that of `data`. */
  dtype?: Dtype;
  bigEndian?: boolean;
  fortranOrder?: boolean;
}

/** An array as it crosses the wasm boundary. */
export interface RawArray {
  kind: string;
  itemSize: number;
  shape: ArrayLike<number>;
  bytes: Uint8Array;
  /** The bytes are float32, and the file's are float16. */
  half?: boolean;
  bigEndian?: boolean;
  fortranOrder?: boolean;
}

const numericDtypes = (): NumericDtype[] => Object.keys(NUMERIC) as NumericDtype[];
const product = (shape: readonly number[]): number => shape.reduce((a, b) => a * b, 1);

function decodeStrings({ kind, itemSize, bytes }: RawArray, count: number): string[] {
  const codes = kind === "U" ? new Uint32Array(bytes.buffer) : bytes;
  const width = itemSize / codes.BYTES_PER_ELEMENT;
  return Array.from({ length: count }, (_, i) => {
    const padded = codes.subarray(i * width, (i + 1) * width);
    const own = padded.subarray(0, padded.findLastIndex((code) => code !== 0) + 1);
    return Array.from(own, (code) => String.fromCodePoint(code)).join("");
  });
}

function encodeStrings(data: string[], kind: string, name: string): Omit<RawArray, "shape"> {
  const items = data.map((text) => Array.from(text, (c) => c.codePointAt(0) ?? 0));
  const width = items.reduce((most, item) => Math.max(most, item.length), 1);
  const codes = new (kind === "U" ? Uint32Array : Uint8Array)(items.length * width);
  items.forEach((item, i) => {
    if (kind === "S" && item.some((code) => code > 0xff)) check.refuse(name, "Latin-1", data[i]);
    codes.set(item, i * width);
  });
  return { kind, itemSize: width * codes.BYTES_PER_ELEMENT, bytes: new Uint8Array(codes.buffer) };
}

export function fromRawArray(raw: RawArray): NdArray {
  const shape = Array.from(raw.shape);
  const dtype = numericDtypes().find(
    (name) => NUMERIC[name][0] === raw.kind && NUMERIC[name][2] === raw.itemSize,
  );
  if (!dtype) {
    return {
      data: decodeStrings(raw, product(shape)),
      shape,
      dtype: raw.kind === "U" ? "str" : "bytes",
    };
  }
  const data = new NUMERIC[dtype][1](raw.bytes.buffer as ArrayBuffer);
  return { data, shape, dtype: raw.half ? "float16" : dtype };
}

export function toRawArray(array: NdArrayInput, name: string): RawArray {
  const { data, dtype: given, bigEndian, fortranOrder } = check.object(array, name);
  let raw: Omit<RawArray, "shape">;
  if (Array.isArray(data)) {
    const kind = check.choice(given ?? "str", `${name}.dtype`, ["str", "bytes"]) ? "S" : "U";
    raw = encodeStrings(check.strings(data, `${name}.data`, data.length), kind, `${name}.data`);
  } else {
    const type = check.typedArrayName(data);
    const fitting = numericDtypes().filter((dtype) => NUMERIC[dtype][1].name === type);
    const dtype = given ?? fitting.find((candidate) => candidate !== "bool");
    if (fitting.length === 0) check.refuse(`${name}.data`, "a typed array or strings", data);
    check.choice(dtype, `${name}.dtype, for a ${type},`, fitting);
    const [kind, , itemSize] = NUMERIC[dtype as NumericDtype];
    raw = { kind, itemSize, bytes: check.bytes(data, name), half: dtype === "float16" };
  }
  const count = raw.bytes.length / raw.itemSize;
  const shape = array.shape ?? [count];
  check.rows(shape, `${name}.shape`, 1);
  for (const extent of shape) check.integer(extent, `each of ${name}.shape`, 0);
  if (product(shape) !== count) {
    check.refuse(`${name}.data`, `of shape (${shape.join(", ")})`, data);
  }
  return { ...raw, shape, bigEndian: Boolean(bigEndian), fortranOrder: Boolean(fortranOrder) };
}

export function rawMembers(
  members: Record<string, NdArrayInput>,
): { name: string; array: ReturnType<typeof toRawArray> }[] {
  return Object.entries(check.object(members, "members")).map(([name, array]) => ({
    name,
    array: toRawArray(array, name),
  }));
}
