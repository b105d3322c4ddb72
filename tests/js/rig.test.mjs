import assert from "node:assert/strict";
import { test } from "node:test";

import * as marrow from "marrow-motion";
import * as three from "marrow-motion/three";
import * as tools from "marrow-motion/tools";
import { BoxGeometry, Group, Mesh, Vector3 } from "three";

import {
  assertBelow,
  assertClose,
  assertRefused,
  maxDistance,
  seededRandom,
} from "../support/assertions.mjs";
import {
  cozyclay,
  loadBot,
  meshesOf,
  threeVertices,
  unevenBoneScale,
  walkBytes,
} from "../support/oracle.mjs";
import { plainSkin, randomMatrices, randomMesh } from "../support/plain-skinning.mjs";

await Promise.all([tools.init(), three.init()]);
const { applyMotionFrame, debugPrep } = await cozyclay("src/ardy/playback.js");
const { primeBindPose } = await cozyclay("src/poses.js");
const walk = marrow.readTake(walkBytes());
const TOLERANCE_METRES = 2e-5;

function assertPlaysAsCozyclay(t, root, rigs, take, options = {}) {
  const worst = { bones: 0, vertices: 0 };
  const bones = rigs[0].boneNames.map((name) => root.getObjectByName(name));
  for (let frame = 0; frame < take.frames; frame++) {
    applyMotionFrame(root, { ...take, anchorFrame: options.anchorFrame }, frame);
    const expected = bones.flatMap((bone) => bone.matrixWorld.elements.slice(12, 15));
    const vertices = frame % 119 === 0 && threeVertices(root);
    for (const rig of rigs) {
      const posed = rig.pose(take, frame, options);
      const positions = posed.filter((_, i) => i % 16 >= 12 && i % 16 < 15);
      worst.bones = Math.max(worst.bones, maxDistance(positions, expected));
      if (vertices)
        worst.vertices = Math.max(worst.vertices, maxDistance(rig.skin(posed), vertices));
    }
  }
  t.diagnostic(JSON.stringify(worst));
  assertBelow(worst.bones, TOLERANCE_METRES, "bones");
  assertBelow(worst.vertices, TOLERANCE_METRES, "vertices");
}

for (const letter of ["y", "x"]) {
  test(`the walk plays on ${letter.toUpperCase()} Bot as in cozyclay, directly and from an archive`, (t) => {
    const bot = loadBot(letter);
    const character = three.characterFromThree(bot);
    const archive = tools.writeRigArchive(character);
    const rigs = [character, tools.readRigArchive(archive)].map((data) => new marrow.Rig(data));
    assert.deepEqual(rigs[0].warnings, []);
    assert.equal(new Set(character.boneNames).size, character.boneNames.length, "twins are folded");
    assertPlaysAsCozyclay(t, bot, rigs, walk);
    assertPlaysAsCozyclay(
      t,
      bot,
      rigs,
      { ...walk, boneScale: unevenBoneScale() },
      { anchorFrame: 200 },
    );

    const members = marrow.readNpz(archive);
    const { scale, offsets } = debugPrep(bot);
    assertClose(members.prep_scale.data, [scale], 1e-5);
    assertClose(
      members.prep_offsets.data,
      offsets.map((offset) => offset ?? [0, 0, 0]),
      1e-5,
    );
  });
}

test("stature and placement move the character as CozyClay's root does", (t) => {
  const body = three.characterToThree(tools.mannequin());
  const rig = new marrow.Rig(three.characterFromThree(body));
  body.scale.setScalar(0.01 * 1.5 * 2);
  body.rotation.y = Math.PI / 6;
  body.position.set(1, 2, 3);
  const placement = { scale: 2, yawDeg: 30, offsetX: 1, offsetY: 2, offsetZ: 3 };
  assertPlaysAsCozyclay(t, body, [rig], { ...walk, personScale: 1.9 }, { placement });
});

test("a posed character is read at its noted bind pose, with props and without hidden meshes", (t) => {
  const bot = loadBot("y");
  const [prop, hidden] = [new Mesh(new BoxGeometry(10, 20, 30)), new Mesh(new BoxGeometry())];
  prop.name = "Prop";
  hidden.visible = false;
  bot.getObjectByName("mixamorigHead").add(prop, hidden);
  primeBindPose(bot);
  applyMotionFrame(bot, walk, 100);
  assertPlaysAsCozyclay(t, bot, [new marrow.Rig(three.characterFromThree(bot))], walk);
});

test("centimetres at scale 1, or under a scaled node, give the same body", () => {
  const skinned = (root) => {
    const rig = new marrow.Rig(three.characterFromThree(root));
    return rig.skin(rig.pose({ ...walk, boneScale: unevenBoneScale() }, 90));
  };
  const bot = loadBot("x");
  const expected = skinned(bot);
  assertBelow(maxDistance(skinned(new Group().add(bot)), expected), TOLERANCE_METRES);
  bot.scale.setScalar(1);
  assertBelow(maxDistance(skinned(bot), expected), TOLERANCE_METRES);
});

test("normals turn as three.js turns them", () => {
  const body = three.characterToThree(tools.mannequin());
  const rig = new marrow.Rig(tools.mannequin());
  const normals = new Float32Array(rig.vertexCount * 3);
  rig.skin(rig.pose(walk, 150), undefined, normals);
  applyMotionFrame(body, walk, 150);
  const [mesh] = meshesOf(body);
  const { position, normal } = mesh.geometry.attributes;
  for (let v = 0; v < rig.vertexCount; v += 97) {
    const foot = new Vector3().fromBufferAttribute(position, v);
    const tip = new Vector3().fromBufferAttribute(normal, v).add(foot);
    const expected = mesh.applyBoneTransform(v, tip).sub(mesh.applyBoneTransform(v, foot));
    assertClose(normals.subarray(v * 3, v * 3 + 3), expected.normalize().toArray(), 1e-5);
  }
});

test("a bare skin takes any number of influences and vertices", () => {
  const random = seededRandom(5);
  for (const [vertices, influences] of [
    [0, 4],
    [1, 1],
    [1024, 4],
    [2051, 9],
  ]) {
    const mesh = randomMesh(random, vertices, influences, 20);
    const matrices = randomMatrices(random, 20);
    assertClose(
      new marrow.Skin(mesh, 20).apply(matrices),
      plainSkin(mesh, matrices, new Float64Array(vertices * 3)),
      1e-6,
    );
  }
});

test("a rig with other bone names gets a warning", () => {
  const body = tools.mannequin();
  const rig = new marrow.Rig({ ...body, boneNames: body.boneNames.map((_, i) => `bone${i}`) });
  assert.equal(rig.warnings[0].code, "bones-unmatched");
});

test("an archive has CozyClay's members", () => {
  const body = tools.mannequin();
  const members = marrow.readNpz(tools.writeRigArchive(body, { model: "clay é" }));
  const [V, F, B] = [
    body.mesh.positions.length / 3,
    body.mesh.faces.length / 3,
    body.boneNames.length,
  ];
  const layout = {
    [`int32 ${members.meta_json.data.length}`]: "meta_json",
    "float32 1": "rig_root_scale prep_scale ardy_neutral_min_y",
    [`float32 ${V},3`]: "vertices",
    [`float32 ${V},4`]: "skin_weight",
    [`int32 ${V},4`]: "skin_index",
    [`int32 ${F},3`]: "faces",
    "int32 1,4": "mesh_ranges",
    [`int32 ${B}`]: "bone_parent",
    [`float32 ${B},4,4`]: "bone_rest_local bone_rest_world bone_bind_inverse",
    "int32 27": "prep_bone prep_chain_parent cskel27_parents hierarchy_preserved girdle_joints",
    "float32 27": "prep_canonical_bone_length prep_rig_bone_length",
    "float32 27,3":
      "prep_offsets prep_bind_pos prep_bind_local_pos prep_bind_scale cskel27_neutral",
    "float32 27,4": "prep_bind_quat",
    "float32 27,4,4": "prep_parent_bind_world prep_chain_rel",
    "int32 2,2": "prep_stretched_leaves",
    "float32 2,3": "prep_stretched_leaf_local_pos",
    "float32 2,4": "prep_stretched_leaf_local_quat",
  };
  assert.deepEqual(
    Object.fromEntries(
      Object.entries(members).map(([name, { dtype, shape }]) => [name, `${dtype} ${shape}`]),
    ),
    Object.fromEntries(
      Object.entries(layout).flatMap(([kind, names]) =>
        names.split(" ").map((name) => [name, kind]),
      ),
    ),
  );
  assertClose(
    members.bone_rest_world.data.subarray(4, 8),
    [0, 0.01, 0, 0.98],
    1e-6,
    "row-major metres",
  );
  const meta = JSON.parse(Buffer.from([...members.meta_json.data]));
  assert.deepEqual([meta.version, meta.model, meta.boneNames], [1, "clay é", body.boneNames]);
  assert.deepEqual(meta.girdleJoints, ["RightShoulder", "RightArm", "LeftShoulder", "LeftArm"]);
});

test("a bad archive is refused with the reference's codes", () => {
  const archive = tools.writeRigArchive(tools.mannequin());
  for (const [edit, code, pattern] of [
    [(m) => delete m.prep_chain_rel, "bad-rig", /missing the members prep_chain_rel/],
    [(m) => (m.prep_offsets.shape = [3, 27]), "bad-rig", /prep_offsets has shape/],
    [(m) => (m.vertices.data[4] = NaN), "bad-rig", /vertices\[1, 1\]/],
    [(m) => (m.faces.data[7] = -1), "bad-rig", /faces\[2\]/],
    [(m) => (m.skin_index.data[9] = 999), "bad-rig", /vertex 2/],
    [(m) => (m.bone_parent.data[3] = 3), "bad-rig", /joint 3/],
    [(m) => (m.prep_bone.data[5] = 999), "bad-rig", /prep_bone\[5\]/],
    [(m) => (m.prep_chain_parent.data[2] = 1), "bad-rig", /prep_chain_parent\[2\]/],
    [(m) => (m.cskel27_parents.data[4] = 9), "bad-rig", /cskel27_parents\[4\]/],
    [(m) => (m.prep_stretched_leaves.data[1] = 27), "bad-rig", /prep_stretched_leaves/],
    [(m) => (m.meta_json.data[0] = 0), "bad-rig", /meta_json/],
    [(m) => (m.meta_json = { data: Int32Array.from(Buffer.from("{}")) }), "bad-rig", /boneNames/],
    [(m) => (m.skin_weight.data[12] += 0.001), "bad-skin-weights", /vertex 3/],
    [(m) => (m.skin_weight.data[15] = -0.1), "bad-skin-weights", /vertex 3/],
  ]) {
    const members = marrow.readNpz(archive);
    edit(members);
    assertRefused(() => tools.readRigArchive(marrow.writeNpz(members)), code, pattern);
  }
  for (const [edit, code] of [
    [(body) => (body.restMatrices[16 + 13] += 1), "bad-rig-dump"],
    [(body) => (body.boneParents[1] = 2), "bone-order"],
    [(body) => (body.mesh.skinWeights[0] = 2), "bad-skin-weights"],
  ]) {
    const body = tools.readRigArchive(archive);
    edit(body);
    assertRefused(() => tools.writeRigArchive(body), code);
  }
});
