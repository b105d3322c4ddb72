import { fitCamera, readTake, Rig, Skin } from "marrow-motion";
import { buildCamera, supportArgs } from "marrow-motion/cozyclay";
import { characterFromThree, init } from "marrow-motion/three";
import { Vector3 } from "three";
import { mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";

import {
  assertBelow,
  assertClose,
  maxDistance,
  seededRandom,
} from "../../tests/support/assertions.mjs";
import {
  cozyclay,
  loadBot,
  meshesOf,
  threeVertices,
  walkBytes,
} from "../../tests/support/oracle.mjs";
import {
  plainSkin,
  randomMatrices,
  randomMesh,
  skinningMatrices,
} from "../../tests/support/plain-skinning.mjs";
import { printRatio, race } from "./measure.mjs";

const vertex = new Vector3();

/** three.js at its best: no allocation, direct stores, and the root's scale as one multiply. */
function threeSkin(meshes, out) {
  let at = 0;
  for (const mesh of meshes) {
    const { array, count } = mesh.geometry.attributes.position;
    for (let i = 0; i < count; i++, at += 3) {
      mesh.applyBoneTransform(i, vertex.set(array[i * 3], array[i * 3 + 1], array[i * 3 + 2]));
      out[at] = vertex.x * 0.01;
      out[at + 1] = vertex.y * 0.01;
      out[at + 2] = vertex.z * 0.01;
    }
  }
  return out;
}

function extendSupport(support, points, { R, kx, ky }) {
  let { axp, axm, ayp, aym, zmax } = support;
  for (let i = 0; i < points.length; i += 3) {
    const x = kx * (R[0] * points[i] + R[3] * points[i + 1] + R[6] * points[i + 2]);
    const y = ky * (R[1] * points[i] + R[4] * points[i + 1] + R[7] * points[i + 2]);
    const z = R[2] * points[i] + R[5] * points[i + 1] + R[8] * points[i + 2];
    if (z + x > axp) axp = z + x;
    if (z - x > axm) axm = z - x;
    if (z + y > ayp) ayp = z + y;
    if (z - y > aym) aym = z - y;
    if (z > zmax) zmax = z;
  }
  return { axp, axm, ayp, aym, zmax, count: 1 };
}

function benchWeldedMesh() {
  const random = seededRandom(1);
  const mesh = randomMesh(random, 30000, 4, 65);
  const matrices = randomMatrices(random, 65);
  const skin = new Skin(mesh, 65);
  const out = new Float32Array(mesh.positions.length);
  assertClose(skin.apply(matrices), plainSkin(mesh, matrices, out), 1e-5);
  const [plain, own] = race([
    () => plainSkin(mesh, matrices, out),
    () => skin.apply(matrices, out),
  ]);
  printRatio(
    "Skin 30,000 welded vertices, four influences each",
    "a plain JavaScript loop",
    plain,
    own,
    3,
  );
}

/** As a glTF holds it. The FBX loader gives each face its own corners, which Marrow welds. */
function benchIndexedMesh(pose) {
  const bot = loadBot("y");
  const meshes = meshesOf(bot);
  for (const mesh of meshes) mesh.geometry = mergeVertices(mesh.geometry);
  const rig = new Rig(characterFromThree(bot));
  const bones = pose(bot, rig);
  const out = new Float32Array(rig.vertexCount * 3);
  const skinners = [() => threeSkin(meshes, out), () => rig.skin(bones, out)];
  const expected = threeVertices(bot);
  for (const skinner of skinners) assertBelow(maxDistance(skinner(), expected), 2e-5);
  printRatio(
    `Skin Y Bot, indexed: ${rig.vertexCount.toLocaleString("en")} vertices`,
    "three.js `applyBoneTransform`",
    ...race(skinners),
    50,
  );
}

export async function run() {
  await init();
  const { applyMotionFrame } = await cozyclay("src/ardy/playback.js");
  const bot = loadBot("y");
  const meshes = meshesOf(bot);
  const character = characterFromThree(bot);
  const rig = new Rig(character);
  const walk = readTake(walkBytes());
  const out = new Float32Array(rig.vertexCount * 3);

  const pose = (theirs, ours) => {
    applyMotionFrame(theirs, walk, 100);
    return ours.pose(walk, 100);
  };
  benchIndexedMesh(pose);
  const bones = pose(bot, rig);
  const matrices = skinningMatrices(bones, character.bindInverses);
  const plainMesh = {
    ...character.mesh,
    skinIndices: Uint16Array.from(character.mesh.skinIndices),
  };
  const skinners = [
    () => threeSkin(meshes, out),
    () => plainSkin(plainMesh, matrices, out),
    () => rig.skin(bones, out),
  ];
  const expected = threeVertices(bot);
  for (const skinner of skinners) assertBelow(maxDistance(skinner(), expected), 2e-5);
  const [three, plain, own] = race(skinners);
  printRatio(
    "Skin Y Bot, unindexed: 165,960 vertices",
    "three.js `applyBoneTransform`",
    three,
    own,
    50,
  );
  printRatio("The same", "a plain JavaScript loop", plain, own, 10);
  benchWeldedMesh();

  let peerCamera;
  const peerFit = () => {
    const view = supportArgs({});
    let support = {
      axp: -Infinity,
      axm: -Infinity,
      ayp: -Infinity,
      aym: -Infinity,
      zmax: -Infinity,
    };
    for (let frame = 0; frame < walk.frames; frame++) {
      applyMotionFrame(bot, walk, frame);
      support = extendSupport(support, threeSkin(meshes, out), view);
    }
    peerCamera = buildCamera({ support });
  };
  const fitting = race([peerFit, () => fitCamera(rig, walk)], 3);
  assertClose(
    Object.values(fitCamera(rig, walk).position),
    Object.values(peerCamera.position),
    1e-4,
  );
  printRatio(
    "Fit the camera to the walk on Y Bot",
    "cozyclay posing, three.js skinning",
    ...fitting,
    150,
  );
}
