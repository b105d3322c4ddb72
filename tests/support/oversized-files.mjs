// Small files that claim, or unpack to, far more than any limit allows.
import { constants, crc32, deflateRawSync } from "node:zlib";

import { readNpz, writeNpz } from "marrow-motion";
import { mannequin, sampleWalkBvh, writeRigArchive } from "marrow-motion/tools";

import { packGlb } from "./generated-character.mjs";

export const DEEP = 100_000;
const MIB = 2 ** 20;

export const chain = (length) => Int32Array.from({ length }, (_, joint) => joint - 1);
const nestedLists = "[".repeat(DEEP) + "]".repeat(DEEP);

const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
const halves = (...values) => Buffer.from(Uint16Array.from(values).buffer);

function npyHeader(descr, shape) {
  const text = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape},), }\n`;
  return Buffer.from(`\x93NUMPY\x01\0${String.fromCharCode(text.length)}\0${text}`, "latin1");
}

/** One deflated stream under each of `names`, with the size and CRC that are claimed for it. */
function zipOf(names, stream, size, crc = 0) {
  const described = Buffer.concat([halves(20, 0, 8, 0, 0), words(crc, stream.length, size)]);
  const body = Buffer.concat([words(0x04034b50), described, halves(0, 0), stream]);
  const directory = Buffer.concat(
    names.flatMap((name) => [
      ...[words(0x02014b50), halves(20), described, halves(name.length + 4, 0, 0, 0, 0)],
      ...[words(0, 0), Buffer.from(`${name}.npy`)],
    ]),
  );
  const end = [halves(0, 0, names.length, names.length), words(directory.length, body.length)];
  return Buffer.concat([body, directory, words(0x06054b50), ...end, halves(0)]);
}

const piece = (bytes) => deflateRawSync(bytes, { finishFlush: constants.Z_FULL_FLUSH });

/** A true bomb: its stream does inflate to this many mebibytes of zeros. */
function bomb(names, mebibytes, claimed) {
  const header = npyHeader("<f4", `${(mebibytes * MIB) / 16}, 4`);
  const pieces = [piece(header), ...Array(mebibytes).fill(piece(Buffer.alloc(MIB)))];
  const stream = Buffer.concat([...pieces, deflateRawSync("")]);
  return zipOf(names, stream, claimed ?? header.length + mebibytes * MIB);
}

function zipped(name, content) {
  return zipOf([name], deflateRawSync(content), content.length, crc32(content));
}

/** Thousands of tiny members that all lie on one long stream of empty blocks. */
function overlapping(name) {
  const content = npyHeader("<f4", 0);
  const padding = Buffer.alloc(5 * 200_000, Buffer.from([0, 0, 0, 0xff, 0xff]));
  const stream = Buffer.concat([padding, deflateRawSync(content)]);
  return zipOf(Array(2000).fill(name), stream, content.length, crc32(content));
}

/** What every reader of npz must refuse, given a member that it reads: [bytes, code, message]. */
export function oversizedArchives(name) {
  const past = (bytes, pattern) => [bytes, "limit-exceeded", pattern];
  return {
    "a zip bomb": past(bomb([name], 2000), /inflated size/),
    "a zip bomb in many members": past(bomb(Array(1100).fill(name), 1), /inflated size/),
    "a zip bomb that claims to be small": [bomb([name], 2000, 4096), "bad-npz", /damaged/],
    "members that overlap": past(overlapping(name), /inflated size/),
    "a shape that overflows": past(zipped(name, npyHeader("<f4", "65536, 65536, 3")), /shape/),
  };
}

/** Within the limits, and larger than the tests' cap on memory. */
export const largestArchive = () => bomb(["poses"], 1000);

export const oversizedArrays = () => ({
  "a shape past 32 bits": npyHeader("<f4", "4294967296"),
  "a shape past 64 bits": npyHeader("<f8", "4294967295, 4294967295, 4294967295"),
  "a shape that wraps to nothing": npyHeader("|u1", "65536, 65536"),
  "a billion empty strings": npyHeader("<U0", "1000000000"),
  "a header of 4 GiB": Buffer.from("\x93NUMPY\x02\0\xff\xff\xff\xff{}", "latin1"),
});

export function oversizedBvhs() {
  const walk = sampleWalkBvh();
  const joints = (count) =>
    `HIERARCHY\n${"JOINT j\n{\nOFFSET 0 1 0\n".repeat(count)}${"}\n".repeat(count)}MOTION\n`;
  return {
    "a billion frames": walk.replace(/Frames: \d+/, "Frames: 1000000000"),
    "a frame time of 1e-9": walk.replace(/Frame Time: .*/, "Frame Time: 1e-9"),
    "a frame time of 1e9": walk.replace(/Frame Time: .*/, "Frame Time: 1e9"),
    "100,000 nested joints": `${joints(DEEP)}Frames: 1\nFrame Time: 0.04\n`,
    "two million frames of no channels": `${joints(4000)}Frames: 2000000\nFrame Time: 0.04\n`,
  };
}

export function oversizedMotions() {
  const zeros = (...shape) => ({ data: new Float32Array(shape.reduce((a, b) => a * b)), shape });
  const fps = { data: Float64Array.of(1e9), shape: [] };
  return {
    "AMASS at a billion fps": writeNpz({ trans: zeros(1, 3), poses: zeros(1, 72), fps }),
    "Kimodo at a billion fps": writeNpz({ local_rot_mats: zeros(1, 22, 3, 3), fps }),
    "a billion frames": zipped("local_rot_mats", npyHeader("<f4", "1000000000, 27, 3, 3")),
  };
}

export function oversizedRigs() {
  const { mesh, ...body } = mannequin();
  const [positions, skinIndices, skinWeights] = [[0, 1, 0], [0], [1]];
  const point = {
    influences: 1,
    positions,
    skinIndices,
    skinWeights,
    faces: mesh.faces.slice(0, 0),
  };
  const members = readNpz(writeRigArchive({ ...body, mesh: point, parts: [] }));
  const text = (json) => ({ data: Int32Array.from(Buffer.from(json)) });
  return {
    "100,000 nested bones": writeNpz({ ...members, bone_parent: { data: chain(DEEP) } }),
    "deeply nested metadata": writeNpz({ ...members, meta_json: text(`{"a":${nestedLists}}`) }),
  };
}

export function oversizedPlans() {
  const joint = (parent, at) => ({
    name: `j${at}`,
    parent: parent < 0 ? null : `j${parent}`,
    offset_pos: [0, 1, 0],
    offset_quat: [1, 0, 0, 0],
    dofs: [],
  });
  const dofs = Array(DEEP).fill({ type: "hinge", axis: [1, 0, 0], neutral: 0 });
  return {
    "100,000 nested joints": JSON.stringify({ joints: Array.from(chain(DEEP), joint) }),
    "100,000 angles": JSON.stringify({ joints: [{ ...joint(-1, 0), dofs }] }),
    "deep nesting": `{"joints":${nestedLists}}`,
  };
}

export const oversizedJson = () => `{"width":${"[".repeat(20 * MIB)}`;

export function oversizedGltfs() {
  const asset = { version: "2.0" };
  const glb = (json, bytes = 4) =>
    packGlb({
      json: { asset, buffers: [{ byteLength: bytes }], nodes: [{ mesh: 0 }], ...json },
      binary: Buffer.alloc(bytes),
    });
  const points = (count, view, attributes) => ({
    meshes: [{ primitives: [{ attributes: { POSITION: 0, ...attributes } }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, type: "VEC3", count },
      { componentType: 5126, type: "VEC4", count },
    ],
    bufferViews: [{ buffer: 0, byteLength: 4, ...view }],
  });
  const packed = { buffer: 0, byteLength: 4, byteStride: 12, count: 1e8, mode: "ATTRIBUTES" };
  const sets = Array.from({ length: 5000 }, (_, set) => [`JOINTS_${set}`, `WEIGHTS_${set}`]);
  const large = (attributes) => points(DEEP, { byteLength: DEEP * 12 }, attributes);
  const nodes = Array.from({ length: DEEP }, (_, at) =>
    at + 1 < DEEP ? { children: [at + 1] } : {},
  );
  return {
    "100,000 nested joints": glb({ nodes }),
    "a billion vertices": glb(points(1e9)),
    "a meshopt bomb": glb(points(1, { extensions: { EXT_meshopt_compression: packed } })),
    "one mesh used thousands of times": glb(
      { ...large(), nodes: Array(4000).fill({ mesh: 0 }) },
      DEEP * 12,
    ),
    "thousands of sets of weights": glb(
      {
        ...large(Object.fromEntries(sets.flat().map((name) => [name, 1]))),
        nodes: [{ mesh: 0, skin: 0 }, {}],
        skins: [{ joints: [1] }],
      },
      DEEP * 12,
    ),
    "deep nesting": Buffer.from(`{"asset":{"version":"2.0"},"nodes":[{}],"extras":${nestedLists}}`),
  };
}

/** A binary FBX whose one array of zeros inflates to 2 GB. */
export function fbxBomb() {
  const mebibytes = 2000;
  const pieces = Array(mebibytes).fill(piece(Buffer.alloc(MIB)));
  const stream = Buffer.concat([Buffer.of(0x78, 0x9c), ...pieces, deflateRawSync(""), words(0)]);
  const array = [Buffer.from("d"), words((mebibytes * MIB) / 8, 1, stream.length), stream];
  const [start, property] = [Buffer.from("Kaydara FBX Binary  \0\x1a\0"), Buffer.concat(array)];
  const end = start.length + 4 + 14 + property.length;
  const node = [words(end, 1, property.length), Buffer.from("\x01a"), property];
  return Buffer.concat([start, words(7400), ...node, Buffer.alloc(200)]);
}
