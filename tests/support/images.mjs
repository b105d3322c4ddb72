import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, inflateSync } from "node:zlib";

/** A plain PNG reader, for the one filter that Marrow writes. */
export function decodePng(bytes) {
  const file = Buffer.from(bytes);
  assert.equal(file.toString("latin1", 0, 8), "\x89PNG\r\n\x1a\n");
  const chunks = {};
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at)) {
    const chunk = file.subarray(at + 4, at + 8 + file.readUInt32BE(at));
    assert.equal(file.readUInt32BE(at + 4 + chunk.length), crc32(chunk));
    chunks[chunk.toString("latin1", 0, 4)] = chunk.subarray(4);
  }
  const { IHDR, IDAT, IEND } = chunks;
  assert.ok(IEND);
  const [width, height, bits] = [IHDR.readUInt32BE(0), IHDR.readUInt32BE(4), IHDR[8]];
  const channels = { 0: 1, 2: 3, 6: 4 }[IHDR[9]];
  const step = (channels * bits) / 8;
  const rows = inflateSync(IDAT);
  const data = Buffer.alloc(width * height * step);
  for (let y = 0, from = 0, to = 0; y < height; y++) {
    assert.equal(rows[from++], 1);
    for (let i = 0; i < width * step; i++, to++) {
      data[to] = rows[from++] + (i < step ? 0 : data[to - step]);
    }
  }
  const values = bits === 16 ? new Uint16Array(data.swap16().buffer) : new Uint8Array(data);
  return { width, height, channels, data: values };
}

export const frameFile = (folder, frame) => join(folder, `${String(frame).padStart(6, "0")}.png`);
export const readFrame = (folder, frame) => decodePng(readFileSync(frameFile(folder, frame)));

/** Intersection over union of two masks. */
export function overlap(a, b) {
  assert.equal(a.length, b.length);
  let [both, either] = [0, 0];
  for (let i = 0; i < a.length; i++) {
    if (a[i] && b[i]) both++;
    if (a[i] || b[i]) either++;
  }
  return both / either;
}
