// Each rule of the format on a file made for it, against values worked out here.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { open, pickClip, save } from "marrow-motion/io";
import { openFile } from "marrow-motion/node";
import { Euler, MathUtils, Matrix4, Quaternion, Triangle, Vector3 } from "three";

import { assertClose, seededRandom } from "../support/assertions.mjs";
import { folderWith } from "../support/environment.mjs";
import { png } from "../support/generated-character.mjs";
import { assertNoNewErrors } from "../support/gltf-playback.mjs";
import { decodePng } from "../support/images.mjs";
import { playedGlb } from "../support/played-scene.mjs";
import { KEY, sampleFbx, TextFbx, tga } from "../support/text-fbx.mjs";

const ORDERS = ["XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"];
const moved = (v, sign = 1) => new Matrix4().setPosition(new Vector3(...v).multiplyScalar(sign));
const scaled = (v) => new Matrix4().makeScale(...v);
// three.js names an order from the outermost axis, and FBX from the innermost.
const turned = (degrees, order = "XYZ") =>
  new Matrix4().makeRotationFromEuler(
    new Euler(...degrees.map(MathUtils.degToRad), [...order].reverse().join("")),
  );
const product = (...matrices) => matrices.reduce((all, each) => all.multiply(each), new Matrix4());

async function played(fbx) {
  const glb = await save(await open(String(fbx)), "glb");
  await assertNoNewErrors(glb);
  return playedGlb(glb);
}

test("a node's transform is the whole product, in every order", async () => {
  const random = seededRandom(15);
  const some = (size, middle = 0) => [0, 1, 2].map(() => middle + size * (random() - 0.5));
  for (let round = 0; round < 12; round++) {
    const [t, rOff, rp, sOff, sp, gt] = [1, 1, 1, 1, 1, 1].map((size) => some(size));
    const [r, pre, post, gr] = [300, 300, 300, 300].map((size) => some(size));
    const [s, gs, isActive] = [some(1, 1), some(1, 1), round < 9];
    const fbx = new TextFbx();
    const own = {
      ...{
        "Lcl Translation": t,
        "Lcl Rotation": r,
        "Lcl Scaling": s,
        PreRotation: pre,
        PostRotation: post,
      },
      ...{ RotationOffset: rOff, RotationPivot: rp, ScalingOffset: sOff, ScalingPivot: sp },
      ...{ GeometricTranslation: gt, GeometricRotation: gr, GeometricScaling: gs },
      ...{ RotationOrder: round % 6, RotationActive: Number(isActive) },
    };
    const points = [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ];
    fbx.node("child", fbx.mesh("mesh", points, [[0, 1, 2]], { own }).model, {
      "Lcl Translation": [1, 2, 3],
    });
    const rotation = isActive
      ? product(turned(pre), turned(r, ORDERS[round % 6]), turned(post).invert())
      : turned(r);
    const world = product(
      moved(t),
      moved(rOff),
      moved(rp),
      rotation,
      moved(rp, -1),
      moved(sOff),
      moved(sp),
      scaled(s),
      moved(sp, -1),
    );
    const geometry = product(world, moved(gt), turned(gr), scaled(gs));
    const scene = await played(fbx);
    assertClose(
      [...scene.positions("child")[0]],
      [...new Vector3(1, 2, 3).applyMatrix4(world)],
      1e-6,
    );
    assertClose(
      scene.vertices().map((v) => [...v]),
      points.map((p) => [...new Vector3(...p).applyMatrix4(geometry)]),
      1e-5,
    );
  }
});

test("each inherit type takes what it should of an uneven scale, saved or animated", async () => {
  // The child is turned a quarter about z, and its own child is one along its x.
  for (const [type, reach] of [
    [0, 2],
    [1, 3],
    [2, 1],
  ]) {
    for (const isAnimated of [false, true]) {
      const fbx = new TextFbx();
      const parent = fbx.node("parent", 0, isAnimated ? {} : { "Lcl Scaling": [2, 3, 4] });
      const child = fbx.node("child", parent, {
        InheritType: type,
        "Lcl Translation": [1, 0, 0],
        "Lcl Rotation": [0, 0, 90],
      });
      fbx.node("tip", child, { "Lcl Translation": [1, 0, 0] });
      const to = (value) => [
        [0, 1],
        [1, value],
      ];
      if (isAnimated)
        fbx.animate(fbx.layer(fbx.take("grow", 0, 1)), parent, "Lcl Scaling", {
          X: to(2),
          Y: to(3),
          Z: to(4),
        });
      const scene = await played(fbx);
      assertClose([...scene.seek(scene.animations[0], 1).positions("tip")[0]], [2, reach, 0], 1e-6);
    }
  }
});

test("axes and units come out as metres with +Y up, and a mirrored face still looks outward", async () => {
  for (const [settings, expected] of [
    [{ UnitScaleFactor: 2.54 }, [0.0254, 0.0508, 0.0762]],
    [{ UnitScaleFactor: 0.1, UpAxis: 2, FrontAxis: 1, FrontAxisSign: -1 }, [0.001, 0.003, -0.002]],
    [{ FrontAxisSign: -1 }, [1, 2, -3]],
  ]) {
    const fbx = new TextFbx(settings);
    fbx.node("point", 0, { "Lcl Translation": [1, 2, 3] });
    fbx.mesh(
      "face",
      [
        [1, 0, 0],
        [0, 1, 0],
        [0, 0, 1],
      ],
      [[0, 1, 2]],
    );
    assertClose([...(await played(fbx)).positions("point")[0]], expected, 1e-9);
    const { positions, faces, normals } = (await open(String(fbx))).character.mesh;
    const face = new Triangle(
      ...Array.from(faces, (vertex) => new Vector3().fromArray(positions, vertex * 3)),
    );
    const outward = [...face.getMidpoint(new Vector3()).normalize()];
    assertClose(
      [[...face.getNormal(new Vector3())], [...normals.slice(0, 3)]],
      [outward, outward],
      1e-6,
    );
  }
});

async function sampled(keys, stop = 1) {
  const fbx = new TextFbx();
  fbx.animate(
    fbx.layer(fbx.take("take", 0, stop)),
    fbx.node("a", 0, { "Lcl Translation": [0, 9, 0] }),
    "Lcl Translation",
    { X: keys },
  );
  const [{ translations }] = (await open(String(fbx))).clips;
  assert.equal(translations[1], 9, "a component with no curve keeps its value");
  return translations.filter((_, at) => at % 3 === 0);
}

test("curves hold, run straight or follow their tangents", async () => {
  const hermite = (t, a, b, from, to) =>
    (2 * t ** 3 - 3 * t ** 2 + 1) * a +
    (t ** 3 - 2 * t ** 2 + t) * from +
    (3 * t ** 2 - 2 * t ** 3) * b +
    (t ** 3 - t ** 2) * to;
  const frames = (value) => Array.from({ length: 11 }, (_, frame) => value(frame / 10));
  const through = (flags, data) => [
    [0, 0, flags, data],
    [0.5, 1, flags, data],
    [1, 4, flags, data],
  ];
  const spline = (first, middle, last) => (t) =>
    t < 0.5
      ? hermite(t * 2, 0, 1, first / 2, middle / 2)
      : hermite(t * 2 - 1, 1, 4, middle / 2, last / 2);
  for (const [keys, expected] of [
    [through(KEY.constant), (t) => (t < 0.5 ? 0 : t < 1 ? 1 : 4)],
    [through(KEY.next), (t) => (t === 0 ? 0 : t <= 0.5 ? 1 : 4)],
    [through(KEY.linear), (t) => (t < 0.5 ? 2 * t : 6 * t - 2)],
    [through(KEY.given, [-3, -3]), spline(-3, -3, -3)],
    [through(KEY.auto), spline(2, 4, 6)],
    [through(KEY.auto | 0x4000), spline(0, 4, 0)],
    [through(KEY.tcb, [0.5, 0, 0]), spline(1, 2, 3)],
  ]) {
    assertClose(await sampled(keys), frames(expected), 1e-6);
  }
});

test("a curve goes on past its keys as it says", async () => {
  for (const [type, expected] of [
    ["C", [0, 1, 2, 2, 2, 2, 2]],
    ["K", [0, 1, 2, 3, 4, 5, 6]],
    ["R", [0, 1, 2, 1, 2, 1, 2]],
    ["M", [0, 1, 2, 1, 0, 1, 2]],
    ["A", [0, 1, 2, 3, 4, 5, 6]],
  ]) {
    const after = `Post-Extrapolation: {\nType: ${type}\nRepetition: -1\n}`;
    assertClose(await sampled([[0, 0], [0.2, 2], after], 0.6), expected, 1e-6, type);
  }
});

test("layers add, replace and blend by their weights, and a muted one does nothing", async () => {
  const quaternion = (matrix) => new Quaternion().setFromRotationMatrix(matrix);
  const below = quaternion(turned([90, 0, 0]));
  for (const [own, x, rotation] of [
    [{ BlendMode: 0, Weight: 50 }, 4, quaternion(product(turned([90, 0, 0]), turned([0, 30, 0])))],
    [{ BlendMode: 1 }, 6, quaternion(turned([0, 60, 0]))],
    [{ BlendMode: 2, Weight: 50 }, 3.5, below.clone().slerp(quaternion(turned([0, 60, 0])), 0.5)],
    [{ Mute: 1 }, 1, below],
  ]) {
    const fbx = new TextFbx();
    const [node, take] = [fbx.node("a"), fbx.take("take", 0, 1)];
    for (const [layer, place, angles] of [
      [fbx.layer(take), 1, { X: [[0, 90]] }],
      [fbx.layer(take, own), 6, { Y: [[0, 60]] }],
    ]) {
      fbx.animate(layer, node, "Lcl Translation", { X: [[0, place]] });
      fbx.animate(layer, node, "Lcl Rotation", angles);
    }
    const [{ translations, rotations }] = (await open(String(fbx))).clips;
    assertClose(
      [translations[0], new Quaternion().fromArray(rotations).angleTo(rotation)],
      [x, 0],
      1e-6,
    );
  }
});

test("takes keep their names and ranges; Mixamo's is named after the file, and an empty one is left out", async () => {
  const fbx = new TextFbx({ TimeMode: 11 });
  const node = fbx.node("a");
  fbx.layer(fbx.take("Take 001", 0, 3));
  for (const name of ["mixamo.com", "Armature|Jump"])
    fbx.animate(fbx.layer(fbx.take(name, -0.5, 1)), node, "Lcl Translation", {
      X: [
        [-1, -1],
        [7, 7],
      ],
    });
  const opened = await open(String(fbx), { fileName: "clips/Walking.fbx" });
  assert.deepEqual(
    opened.clips.map(({ name, frameCount, frameTime, translations }) => [
      name,
      frameCount,
      frameTime,
      translations[0],
    ]),
    ["Walking", "Armature|Jump"].map((name) => [name, 37, 1 / 24, -0.5]),
  );
  assert.equal(pickClip(opened, "Jump").name, "Armature|Jump");
});

test("a skin keeps every weight, rests as it was bound, and leaves a bare vertex on its mesh", async () => {
  const fbx = new TextFbx();
  const root = fbx.node("root");
  const { geometry } = fbx.square("skin");
  const clusters = [1, 2, 3, 4, 5, 6].map((n) => [
    fbx.node(`bone ${n}`, root, { "Lcl Translation": [0, n, n] }),
    moved([0, n, 0]),
    { 0: n, 1: 1 },
  ]);
  fbx.skin(geometry, [[root, new Matrix4(), { 2: 1 }], ...clusters]);
  const { mesh, restMatrices, savedPose, boneNames, parts } = (await open(String(fbx))).character;
  assertClose(
    mesh.skinWeights.slice(0, 6),
    [6, 5, 4, 3, 2, 1].map((n) => n / 21),
    1e-6,
  );
  assert.equal(mesh.skinIndices[3 * mesh.influences], parts[0].bone);
  const bone = boneNames.indexOf("bone 6");
  assertClose(restMatrices.slice(bone * 16 + 12, bone * 16 + 15), [0, 6, 0], 1e-9);
  assertClose(savedPose.offsets.slice(bone * 3, bone * 3 + 3), [0, 6, 6], 0);
  await played(fbx);
});

test("a blend shape passes through its in-betweens, and keeps its own weight", async () => {
  const fbx = new TextFbx();
  const channel = fbx.channel(
    fbx.mesh(
      "face",
      [
        [0, 0, 0],
        [5, 0, 0],
        [0, 5, 0],
      ],
      [[0, 1, 2]],
    ).geometry,
    "smile",
    { 40: [0, 0, 1], 100: [1, 0, 0] },
    20,
  );
  fbx.animate(fbx.layer(fbx.take("take", 0, 1)), channel, "DeformPercent", {
    DeformPercent: [
      [0, 0],
      [1, 100],
    ],
  });
  const scene = await played(fbx);
  const shown = () => [scene.morphWeight("smile"), ...scene.vertices()[0]];
  assertClose(shown(), [0.2, 0, 0, 0.5], 1e-6);
  for (const expected of [
    [0.4, 0, 0, 1],
    [0.7, 0.5, 0, 0.5],
    [1, 1, 0, 0],
  ])
    assertClose(shown(scene.seek(scene.animations[0], expected[0])), expected, 1e-6);
});

test("a concave polygon is cut inside its outline, from any first corner", async () => {
  const outline = [
    [0, 0],
    [4, 0],
    [4, 4],
    [3, 4],
    [3, 1],
    [1, 1],
    [1, 4],
    [0, 4],
  ].map(([x, z]) => [x, 0, -z]);
  for (const first of outline.keys()) {
    const fbx = new TextFbx();
    fbx.mesh("u", outline, [outline.map((_, i) => (first + i) % outline.length)]);
    const { positions, faces } = (await open(String(fbx))).character.mesh;
    const corners = Array.from(faces, (vertex) => new Vector3().fromArray(positions, vertex * 3));
    const areas = [0, 1, 2, 3, 4, 5].map((face) =>
      new Triangle(...corners.slice(face * 3)).getArea(),
    );
    assertClose(
      areas.reduce((sum, area) => sum + area),
      10,
      1e-9,
    );
  }
});

test("textures are found embedded or beside the file, and a missing one is named", async (t) => {
  const fbx = new TextFbx();
  const look = {
    DiffuseColor: [0.2, 0.4, 0.6],
    TransparencyFactor: 0.25,
    EmissiveColor: [1, 0.5, 0],
    EmissiveFactor: 0.5,
  };
  const [a, b, c] = ["a", "b", "c"].map((name) => fbx.square(name, look).material);
  fbx.texture(a, "DiffuseColor", "D:\\art\\skin.tga", { own: { Scaling: [2, 3, 1] } });
  fbx.texture(a, "TransparentColor", "..\\elsewhere\\maps\\holes.tga");
  fbx.texture(b, "NormalMap", "/home/artist/bumps.png", { bytes: png(128, 128, 255) });
  fbx.texture(b, "EmissiveColor", "glow.png");
  fbx.texture(c, "DiffuseColor", "../secret.png");
  const folder = folderWith(t, {
    "secret.png": png(1, 1, 1),
    "hero/hero.fbx": String(fbx),
    "hero/skin.tga": tga([
      [255, 0, 0],
      [0, 0, 255],
    ]),
    "hero/maps/holes.tga": tga([
      [255, 255, 255],
      [30, 30, 30],
    ]),
    "hero/hero.fbm/glow.png": png(9, 9, 9),
  });
  const opened = await openFile(join(folder, "hero/hero.fbx"));
  const { materials, mesh } = opened.character;
  assert.deepEqual([...decodePng(materials[0].colourMap).data], [255, 0, 0, 255, 0, 0, 255, 30]);
  assert.deepEqual([materials[0].colour, materials[0].isMapTranslucent], [[1, 1, 1, 1], true]);
  assertClose(mesh.uvs.slice(4, 6), [2, -2], 1e-6);
  assert.deepEqual(
    [materials[1].normalMap, materials[1].emissionMap].map((map) => Buffer.from(map)),
    [png(128, 128, 255), png(9, 9, 9)],
  );
  assertClose(
    [materials[2].colour, materials[2].emission],
    [
      [0.2, 0.4, 0.6, 0.75],
      [0.5, 0.25, 0],
    ],
    1e-9,
  );
  assert.deepEqual(
    opened.warnings.map(({ code, message }) => [code, /"(.*)"/.exec(message)[1]]),
    [["missing-texture", "secret.png"]],
  );
  await assertNoNewErrors(await save(opened, "glb"));
});

test("a constraint gives a warning unless its work is baked", async () => {
  for (const isBaked of [false, true]) {
    const fbx = new TextFbx();
    const [target, eye, layer] = [
      fbx.node("target"),
      fbx.node("eye"),
      fbx.layer(fbx.take("take", 0, 1)),
    ];
    const constraint = fbx.add("Constraint", "look", "Aim");
    fbx.connect(eye, constraint, "Constrained Object");
    fbx.connect(target, constraint, "Aim At Object");
    for (const node of isBaked ? [target, eye] : [target])
      fbx.animate(layer, node, "Lcl Rotation", {
        X: [
          [0, 0],
          [1, 9],
        ],
      });
    const { warnings } = await open(String(fbx));
    assert.deepEqual(
      warnings.map(({ message }) => /"look".*baked/.test(message)),
      isBaked ? [] : [true],
    );
  }
});

test("a text file gives the same however it was saved, or its encoding is asked for", async () => {
  const text = sampleFbx();
  const glbOf = async (file, encoding) => save(await open(file, { encoding }), "glb");
  const clean = await glbOf(text);
  await assertNoNewErrors(clean);
  for (const same of [
    `\uFEFF${text}`,
    text.replaceAll("\n", " \r\n"),
    text.replaceAll("\n", "\r"),
    text.replaceAll("\n", " ; note\n\n"),
    text.trimEnd(),
  ])
    assert.deepEqual(await glbOf(same), clean);
  for (const encoding of ["latin1", "utf-16le"]) {
    const bytes = Buffer.from(encoding === "latin1" ? text : `\uFEFF${text}`, encoding);
    await assert.rejects(open(bytes), { code: "bad-encoding", message: /--encoding/ });
    assert.deepEqual(await glbOf(bytes, encoding), clean);
  }
});
