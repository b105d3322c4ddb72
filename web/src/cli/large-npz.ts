import { crc32 } from "node:zlib";

import { type NdArrayInput, writeNpy } from "../core/index.js";
import { archiveMark } from "../core/signature.js";

const [LOCAL, CENTRAL, END] = [0x04034b50, 0x02014b50, 0x06054b50];
const [ZIP_VERSION, FIRST_DAY_OF_1980] = [20, 0x21];
const LOCAL_BYTES = 30;

/** Little-endian fields, each given as its size in bytes and its value. */
function record(...fields: [size: number, value: number][]): Buffer {
  return Buffer.concat(
    fields.map(([size, value]) => {
      const field = Buffer.alloc(size);
      field.writeUIntLE(value, 0, Math.min(size, 4));
      return field;
    }),
  );
}

/** An empty array's header has room for any length of its first axis. */
function floatHeader([length, ...rest]: number[]): Buffer {
  const empty = Buffer.from(writeNpy({ data: new Float32Array(), shape: [0, ...rest] }));
  const text = empty.toString("latin1").replace("(0,", `(${length},`);
  return Buffer.from(`${text.slice(0, empty.length - 1)}\n`, "latin1");
}

/**
 * An npz whose first member is float32 that `fill` writes in place, and which then gives the
 * others. `writeNpz` would need several copies of that member in wasm memory, which cannot hold them.
 */
export function largeNpz(
  name: string,
  shape: number[],
  spareBytes: number,
  fill: (values: Float32Array) => Record<string, NdArrayInput>,
): Uint8Array {
  const header = floatHeader(shape);
  const count = shape.reduce((a, b) => a * b);
  const start = LOCAL_BYTES + `${name}.npy`.length + header.length;
  // The archive begins a little way in, so that the floats are aligned.
  const lead = -start & 3;
  const archive = Buffer.from(new ArrayBuffer(lead + start + count * 4 + spareBytes), lead);
  const others = fill(new Float32Array(archive.buffer, lead + start, count));
  archive.set(header, start - header.length);

  const directory: Buffer[] = [];
  let at = 0;
  const add = (member: string, content: Uint8Array): void => {
    const path = Buffer.from(`${member}.npy`);
    const size = content.length;
    // prettier-ignore
    const facts = record(
      [2, ZIP_VERSION], [6, 0], [2, FIRST_DAY_OF_1980],
      [4, crc32(content)], [4, size], [4, size], [2, path.length], [2, 0],
    );
    directory.push(record([4, CENTRAL], [2, ZIP_VERSION]), facts, record([10, 0], [4, at]), path);
    at += Buffer.concat([record([4, LOCAL]), facts, path]).copy(archive, at);
    archive.set(content, at);
    at += size;
  };
  add(name, archive.subarray(start - header.length, start + count * 4));
  for (const [member, array] of Object.entries(others)) add(member, writeNpy(array));
  const listing = Buffer.concat(directory);
  const members = 1 + Object.keys(others).length;
  const end = record([4, END], [4, 0], [2, members], [2, members], [4, listing.length], [4, at]);
  const tail = Buffer.concat([listing, end, archiveMark("skin")]);
  archive.set(tail, at);
  return archive.subarray(0, at + tail.length);
}
