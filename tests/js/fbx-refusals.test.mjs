import assert from "node:assert/strict";
import { test } from "node:test";

import { open, save } from "marrow-motion/io";

import { array, sampleFbx, TextFbx } from "../support/text-fbx.mjs";

const text = sampleFbx();
const binary = Buffer.from(await save(await open(text), "fbx"));
const refused = (file, code, message) =>
  assert.rejects(open(file, { fileName: "a.fbx" }), { code, message });
// Its last 160 bytes or so are a footer that holds nothing.
const FOOTER_BYTES = 180;

test("a file that is cut off anywhere is refused as such", async () => {
  for (let length = 30; length < binary.length - FOOTER_BYTES; length += 97)
    await refused(binary.subarray(0, length), "fbx-malformed", /cut off/);
  const ascii = text.replace("é", "e");
  for (let length = 30; length < ascii.length - 2; length += 31)
    await refused(ascii.slice(0, length), /^fbx-(malformed|version)$/, /cut off|version/);
});

test("other versions are refused by their number", async () => {
  const old = Buffer.from(binary);
  old.writeUInt32LE(6100, 23);
  for (const file of [old, text.replace("7400", "6100")])
    await refused(file, "fbx-version", /version 6100/);
});

test("a loop of parents is refused", async () => {
  const fbx = new TextFbx();
  fbx.node("sound");
  const first = fbx.add("Model", "first", "LimbNode");
  fbx.connect(first, fbx.node("second", first));
  await refused(String(fbx), "fbx-malformed", /parents of "first" form a loop/);
});

test("deep records and too many nodes are refused, and a long chain of bones is not", async () => {
  await refused(`${text}${"a: {\n".repeat(100_000)}`, "limit-exceeded", /nesting/);
  const depth = 100_000;
  const nested = Buffer.alloc(27 + depth * 14, 0);
  binary.copy(nested, 0, 0, 27);
  for (let at = 27; at < nested.length; at += 14) {
    nested.writeUInt32LE(nested.length, at);
    nested.write("\x01a", at + 12);
  }
  await refused(nested, "limit-exceeded", /nesting/);
  const chain = (length) => {
    const fbx = new TextFbx();
    for (let i = 0, parent = 0; i < length; i++) parent = fbx.node(`bone ${i}`, parent);
    return String(fbx);
  };
  assert.equal((await open(chain(4096))).character.boneNames.length, 4096);
  await refused(chain(4097), "limit-exceeded", /node count/);
});

test("what claims more than it holds is refused", async () => {
  await refused(
    text.replace("Vertices: *12", "Vertices: *2000000000"),
    "fbx-malformed",
    /line \d+: an array claims 2000000000/,
  );
  await refused(
    text.replace("Vertices: *12", "Vertices: *13"),
    "fbx-malformed",
    /has 12 numbers where it claims 13/,
  );
  const claiming = Buffer.from(binary);
  claiming.writeUInt32LE(0x7fffffff, binary.indexOf("Verticesd") + 9);
  await refused(claiming, "fbx-malformed", /claims 2147483647/);
  await refused(
    text.replace(/"LocalStop".*/, '"LocalStop", "", "", "", 9000000000000000000'),
    "limit-exceeded",
    /frame count/,
  );
  await refused(
    text.replace(
      array("PolygonVertexIndex", [0, 1, 2, -4]),
      array("PolygonVertexIndex", [0, 1, 99, -4]),
    ),
    "fbx-malformed",
    /"Body" uses vertex 99/,
  );
});

test("a binary file that was treated as text says so", async () => {
  await refused(
    binary.map((byte) => byte || 32),
    "fbx-malformed",
    /took it for text/,
  );
});

test("an image that cannot be decoded is a warning", async () => {
  const fbx = new TextFbx();
  fbx.texture(fbx.square("a").material, "DiffuseColor", "skin.dds", {
    bytes: Buffer.from("DDS |"),
  });
  const { warnings, character } = await open(String(fbx));
  assert.match(warnings[0].message, /"skin.dds" is left out: it is not a PNG, JPEG, TGA or BMP/);
  assert.equal(character.materials[0].colourMap, undefined);
});
