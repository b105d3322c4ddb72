// A plain reader of binary FBX 7.4, for looking at what Marrow writes.
import assert from "node:assert/strict";
import { inflateSync } from "node:zlib";

const TYPES = { c: Uint8Array, i: Int32Array, l: BigInt64Array, f: Float32Array, d: Float64Array };
const numbersOf = (letter, bytes) =>
  Array.from(new TYPES[letter](new Uint8Array(bytes).buffer), Number);

function record(name, values, children) {
  return {
    name,
    values,
    children,
    child: (wanted) => children.find((each) => each.name === wanted),
  };
}

export function parseBinaryFbx(bytes) {
  const file = Buffer.from(bytes);
  assert.equal(file.readUInt32LE(23), 7400);
  let at = 27;
  const take = (length) => file.subarray(at, (at += length));
  const word = () => take(4).readUInt32LE();
  const value = () => {
    const letter = take(1).toString();
    if (letter === "S") return take(word()).toString();
    if (letter === "R") return take(word());
    const lower = letter.toLowerCase();
    if (letter !== lower) return numbersOf(lower, take(TYPES[lower].BYTES_PER_ELEMENT))[0];
    const [, isDeflated, data] = [word(), word(), take(word())];
    return numbersOf(letter, isDeflated ? inflateSync(data) : data);
  };
  const list = (listEnd) => {
    const records = [];
    while (at < listEnd) {
      const [end, count, length, name] = [word(), word(), word(), take(take(1)[0]).toString()];
      if (end === 0) break;
      const valuesEnd = at + length;
      const values = Array.from({ length: count }, value);
      assert.equal(at, valuesEnd);
      records.push(record(name, values, list(end)));
      assert.equal(at, end);
    }
    return records;
  };
  return record("", [], list(file.length));
}

export const objectsOf = (root, type) =>
  root.child("Objects").children.filter(({ name }) => name === type);

export const propertyOf = (owner, name) =>
  owner
    .child("Properties70")
    .children.find(({ values }) => values[0] === name)
    .values.slice(4);
