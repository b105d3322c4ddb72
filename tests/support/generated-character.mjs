// Small glTF characters on the mannequin's bones, with what real ones carry besides a skin.
import { crc32, deflateSync } from "node:zlib";

import draco3d from "draco3dgltf";
import { mannequin } from "marrow-motion/tools";
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { Matrix4, Quaternion, Vector3 } from "three";

await MeshoptEncoder.ready;
const draco = await draco3d.createEncoderModule();

/** The lowest vertex of every generated character. */
export const SOLE_HEIGHT = -0.03;

const RENAMED = { UpperArm: "Arm", LowerArm: "ForeArm", UpperLeg: "UpLeg", LowerLeg: "Leg" };
const LIMBS = { ...RENAMED, Shoulder: "Shoulder", Hand: "Hand", Foot: "Foot" };
/** VRM's names for Mixamo's. */
const VRM_BONES = [
  ...Object.entries({ hips: "Hips", spine: "Spine", chest: "Spine1", neck: "Neck", head: "Head" }),
  ...["Left", "Right"].flatMap((side) =>
    Object.entries(LIMBS).map(([role, name]) => [side.toLowerCase() + role, side + name]),
  ),
];

const bytesOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength);
const words = (...values) => bytesOf(Uint32Array.from(values));
const padded = (bytes, fill) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);

/** A PNG of one pixel. */
export function png(red, green, blue) {
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), Buffer.from(data)]);
    return [words(data.length).reverse(), body, words(crc32(body)).reverse()];
  };
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    ...chunk("IHDR", [0, 0, 0, 1, 0, 0, 0, 1, 8, 2, 0, 0, 0]),
    ...chunk("IDAT", deflateSync(Buffer.from([0, red, green, blue]))),
    ...chunk("IEND", []),
  ]);
}

export function packGlb({ json, binary }, lastChunk = Buffer.alloc(0)) {
  const [text, data] = [padded(Buffer.from(JSON.stringify(json)), " "), padded(binary, 0)];
  const chunks = [words(text.length), "JSON", text, words(data.length), "BIN\0", data, lastChunk];
  const body = Buffer.concat(chunks.map((chunk) => Buffer.from(chunk)));
  return Buffer.concat([Buffer.from("glTF"), words(2, body.length + 12), body]);
}

export function unpackGlb(glb) {
  const bytes = bytesOf(glb);
  const end = 20 + bytes.readUInt32LE(12);
  const binary = bytes.subarray(end + 8, end + 8 + bytes.readUInt32LE(end));
  return { json: JSON.parse(bytes.subarray(20, end)), binary };
}

/** Lossless, and in the given order, which morph targets need. Attributes get ids from zero. */
function dracoMesh(arrays, count) {
  const [builder, mesh, encoded] = [
    new draco.MeshBuilder(),
    new draco.Mesh(),
    new draco.DracoInt8Array(),
  ];
  builder.AddFacesToMesh(
    mesh,
    count / 3,
    new Uint32Array(count).map((_, at) => at),
  );
  for (const [at, array] of arrays.entries()) {
    const add = array instanceof Float32Array ? "AddFloatAttribute" : "AddUInt8Attribute";
    builder[add](
      mesh,
      at === 0 ? draco.POSITION : draco.GENERIC,
      count,
      array.length / count,
      array,
    );
  }
  const encoder = new draco.ExpertEncoder(mesh);
  encoder.SetEncodingMethod(draco.MESH_SEQUENTIAL_ENCODING);
  const length = encoder.EncodeToDracoBuffer(false, encoded);
  return Int8Array.from({ length }, (_, at) => encoded.GetValue(at));
}

/** Children come before their parents, under an armature that is turned and in centimetres. */
function skeleton({ matrices, vrm, mirror }) {
  const { boneNames, boneParents, restMatrices, rootScale } = mannequin();
  const count = boneNames.length;
  const nodeOf = (bone) => count - 1 - bone;
  const base = new Matrix4().makeRotationY(vrm === 0 ? Math.PI : 0);
  base.scale(new Vector3().setScalar(rootScale));
  const places = [];
  boneParents.forEach((parent, bone) =>
    places.push(
      new Matrix4().fromArray(restMatrices, bone * 16).premultiply(places[parent] ?? base),
    ),
  );

  const size = new Vector3().setScalar(vrm === undefined ? 0.01 : 1);
  const armature = new Matrix4().makeRotationX(vrm === undefined ? -Math.PI / 2 : 0).scale(size);
  const worlds = places.map((place, bone) => {
    const turn = new Quaternion(Math.sin(bone), Math.cos(bone * 3), 0.4, 1).normalize();
    const scale = size
      .clone()
      .multiply(
        new Vector3(mirror && /Right(Arm|ForeArm|Hand)/.test(boneNames[bone]) ? -1 : 1, 1, 1),
      );
    const position = new Vector3().setFromMatrixPosition(place);
    return new Matrix4().compose(position, vrm === 0 ? new Quaternion() : turn, scale);
  });
  const node = (name, local, children) => {
    const [translation, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
    local.decompose(translation, rotation, scale);
    if (scale.x < 0) {
      // The same transform, with the signs that `mirror` gives.
      const signs = new Vector3(...mirror).multiply(new Vector3(-1, 1, 1));
      rotation.multiply(new Quaternion().setFromRotationMatrix(new Matrix4().scale(signs)));
      scale.multiply(signs);
    }
    const parts = { translation: [...translation], rotation: [...rotation], scale: [...scale] };
    return {
      name,
      ...(matrices ? { matrix: local.toArray() } : parts),
      ...(children.length && { children }),
    };
  };
  const below = (parent) =>
    [...boneParents.keys()].filter((b) => boneParents[b] === parent).map(nodeOf);
  const nodes = worlds.map((world, bone) => {
    const local = (worlds[boneParents[bone]] ?? armature).clone().invert().multiply(world);
    return node(boneNames[bone], local, below(bone));
  });
  return {
    nodes: [...nodes.reverse(), node("Armature", armature, below(-1))],
    worlds: worlds.reverse(),
  };
}

function vrmExtension({ vrm: version, eyes }, nodes) {
  const bones = VRM_BONES.map(([bone, name]) => ({
    bone,
    node: nodes.findIndex((node) => node.name.replace(/^mixamorig:?/, "") === name),
  }));
  const body = nodes.length - 2;
  for (const bone of eyes ? ["leftEye", "rightEye"] : []) {
    const rotation = version === 0 ? [0, 0, 0, 1] : [0.6, 0, 0, 0.8];
    const node = nodes.push({ name: bone, translation: [0, 0.05, 0], rotation }) - 1;
    (nodes[bones.find((entry) => entry.bone === "head").node].children ??= []).push(node);
    bones.push({ bone, node });
  }
  // Up and down are alike, because three-vrm's eye bones take each one's range for the other.
  const ranges = (prefix, input, output) =>
    Object.fromEntries(
      ["HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"].map((way, at) => [
        prefix + way,
        { [input]: 60, [output]: [10, 15, 20, 20][at] },
      ]),
    );
  if (version === 0) {
    const joy = { name: "Joy", presetName: "joy", binds: [{ mesh: 0, index: 0, weight: 80 }] };
    const face = eyes && {
      blendShapeMaster: { blendShapeGroups: [joy] },
      firstPerson: { lookAtTypeName: "Bone", ...ranges("lookAt", "xRange", "yRange") },
    };
    return { VRM: { specVersion: "0.0", meta: {}, humanoid: { humanBones: bones }, ...face } };
  }
  const humanBones = Object.fromEntries(bones.map(({ bone, node }) => [bone, { node }]));
  const meta = { name: "test", authors: ["test"], licenseUrl: "https://vrm.dev/licenses/1.0/" };
  const happy = { morphTargetBinds: [{ node: body, index: 0, weight: 1 }] };
  const expressions = { preset: { happy } };
  const lookAt = eyes && { type: "bone", ...ranges("rangeMap", "inputMaxValue", "outputScale") };
  return { VRMC_vrm: { specVersion: "1.0", meta, humanoid: { humanBones }, expressions, lookAt } };
}

/**
 * `{ json, binary }` with a texture, a sparse morph target, an animation, a floor that is not part
 * of the body, and an unknown extension that holds indices.
 */
export function generatedCharacter(options = {}) {
  const { nodes, worlds } = skeleton(options);
  const json = { asset: { version: "2.0" }, buffers: [{}], bufferViews: [], accessors: [] };
  const used = ["TEST_unknown"];
  let binary = Buffer.alloc(0);
  const store = (bytes) => {
    const range = { buffer: 0, byteOffset: binary.length, byteLength: bytes.length };
    binary = padded(Buffer.concat([binary, bytes]), 0);
    return range;
  };
  const view = (array) => json.bufferViews.push(store(bytesOf(array))) - 1;
  const meshoptView = (array, count) => {
    const [byteLength, byteStride] = [array.byteLength, array.byteLength / count];
    const packed = MeshoptEncoder.encodeGltfBuffer(bytesOf(array), count, byteStride, "ATTRIBUTES");
    json.buffers[1] ??= {
      byteLength: 0,
      extensions: { EXT_meshopt_compression: { fallback: true } },
    };
    const byteOffset = (json.buffers[1].byteLength += byteLength) - byteLength;
    const extensions = {
      EXT_meshopt_compression: { ...store(packed), byteStride, count, mode: "ATTRIBUTES" },
    };
    return json.bufferViews.push({ buffer: 1, byteOffset, byteLength, extensions }) - 1;
  };
  const arrays = [];
  const accessor = (array, type, fields) => {
    arrays[json.accessors.length] = array;
    const count = array.length / { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 }[type];
    const componentType = array instanceof Float32Array ? 5126 : 5121;
    const bufferView = options.meshopt ? meshoptView(array, count) : view(array);
    return json.accessors.push({ bufferView, componentType, type, count, ...fields }) - 1;
  };
  const points = (list) => {
    const array = Float32Array.from(list.flat());
    const bound = (pick) => [0, 1, 2].map((axis) => Math.fround(pick(...list.map((p) => p[axis]))));
    return accessor(array, "VEC3", { min: bound(Math.min), max: bound(Math.max) });
  };

  const vertices = worlds.flatMap(({ elements: [, , , , , , , , , , , , x, y, z] }, joint) => {
    const low = /Foot$/.test(nodes[joint].name) ? SOLE_HEIGHT : y;
    return [
      [x, low, z],
      [x + 0.02, y, z],
      [x, y + 0.02, z],
    ];
  });
  const each = (values) => vertices.flatMap((_, vertex) => values(Math.floor(vertex / 3)));
  const attributes = {
    POSITION: points(vertices),
    TEXCOORD_0: accessor(Float32Array.from(each(() => [0.5, 0.5])), "VEC2"),
    JOINTS_0: accessor(Uint8Array.from(each((joint) => [joint, 0, 0, 0])), "VEC4"),
    WEIGHTS_0: accessor(Uint8Array.from(each(() => [255, 0, 0, 0])), "VEC4", { normalized: true }),
  };
  const sparse = {
    count: 1,
    indices: { bufferView: view(Uint16Array.of(4)), componentType: 5123 },
    values: { bufferView: view(Float32Array.of(0, 0.5, 0)) },
  };
  const smile = {
    componentType: 5126,
    type: "VEC3",
    count: vertices.length,
    min: [0, 0, 0],
    max: [0, 0.5, 0],
    sparse,
  };
  const primitive = {
    attributes,
    material: 0,
    targets: [{ POSITION: json.accessors.push(smile) - 1 }],
  };
  if (options.draco) {
    const ids = Object.entries(attributes).map(([name, index], id) => {
      delete json.accessors[index].bufferView;
      return [name, id];
    });
    const bufferView = view(
      dracoMesh(
        Object.values(attributes).map((index) => arrays[index]),
        vertices.length,
      ),
    );
    primitive.extensions = {
      KHR_draco_mesh_compression: { bufferView, attributes: Object.fromEntries(ids) },
    };
  }
  const required = [
    options.draco && "KHR_draco_mesh_compression",
    options.meshopt && "EXT_meshopt_compression",
  ].filter(Boolean);

  const inverses = Float32Array.from(worlds.flatMap((world) => world.clone().invert().toArray()));
  const armature = nodes.length - 1;
  const body = nodes.push({ name: "Body", mesh: 0, skin: 0 }) - 1;
  const floor = nodes.push({ name: "Floor", mesh: 1, extensions: { TEST_unknown: { body } } }) - 1;
  const blink = {
    input: accessor(Float32Array.of(0, 1), "SCALAR", { min: [0], max: [1] }),
    output: accessor(Float32Array.of(0, 1), "SCALAR"),
  };
  const vrm = options.vrm === undefined ? {} : vrmExtension(options, nodes);
  Object.assign(json, {
    scene: 0,
    scenes: [{ nodes: [armature, body, floor] }],
    nodes,
    skins: [{ joints: [...worlds.keys()], inverseBindMatrices: accessor(inverses, "MAT4") }],
    meshes: [
      { primitives: [primitive], weights: [0], extras: { targetNames: ["smile é 顔"] } },
      {
        primitives: [
          {
            attributes: {
              POSITION: points([
                [0, -1, 0],
                [1, -1, 0],
                [0, -1, 1],
              ]),
            },
          },
        ],
      },
    ],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ bufferView: view(png(200, 30, 30)), mimeType: "image/png" }],
    animations: [
      {
        name: "motion",
        samplers: [blink],
        channels: [{ sampler: 0, target: { node: body, path: "weights" } }],
      },
    ],
    extensions: { ...vrm, TEST_unknown: { node: floor, bufferView: view(Buffer.from("private")) } },
    extensionsUsed: [...used, ...required, ...Object.keys(vrm)],
    ...(required.length && { extensionsRequired: required }),
  });
  json.buffers[0].byteLength = binary.length;
  return { json, binary };
}

/** A .gltf's text and the files that it names: two buffers and an image. */
export function splitCharacter() {
  const { json, binary } = generatedCharacter();
  const cut = json.bufferViews[3].byteOffset;
  for (const view of json.bufferViews.slice(3)) {
    Object.assign(view, { buffer: 1, byteOffset: view.byteOffset - cut });
  }
  json.buffers = [
    { uri: "body.bin", byteLength: cut },
    {
      uri: `data:application/octet-stream;base64,${binary.subarray(cut).toString("base64")}`,
      byteLength: binary.length - cut,
    },
  ];
  json.images = [{ uri: "maps/skin%20%C3%A9.png" }];
  const files = { "body.bin": binary.subarray(0, cut), "maps/skin é.png": png(1, 2, 3) };
  return { json, files };
}
