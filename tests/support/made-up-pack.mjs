// A four-legged animal that shares no name, count or axis with NeuroMechFly, and a recording of it
// that three.js's scene graph poses.
import { writeNpz } from "marrow-motion";
import { stringify } from "smol-toml";
import { Object3D, Quaternion, Vector3 } from "three";

const LEGS = {
  T1_port: { side: "l", hip: [2, 1, 0] },
  T2_port: { side: "l", hip: [-2, 1.2, 0.3] },
  T1_starboard: { side: "r", hip: [2, -1, 0] },
  T2_starboard: { side: "r", hip: [-2, -1.2, 0.3] },
};
const [X, Y, Z] = [0, 1, 2].map((i) => [0, 1, 2].map((j) => Number(i === j)));
const TILT = [Math.cos(0.2), Math.sin(0.2), 0, 0];
const JOINTS = [
  {
    name: "hip",
    quat: TILT,
    dofs: [
      { name: "swing", axis: Z, mirror: true },
      { name: "lift", axis: X },
    ],
  },
  { name: "knee", dofs: [{ name: "bend", axis: X }] },
  { name: "toe", dofs: [] },
];
const MODEL_LENGTHS = [0, 1, 1];
export const TRUE_LENGTHS = [0, 1.5, 2];
export const TRUE_SIZES = { snout: 1.3, tail: 0.8 };
export const TRUE_SHIFTS = { snout: [0.1, -0.05, 0.2], tail: [-0.15, 0, 0.1] };
export const TRUE_SCALE = 2.5;

const CHAINS = {
  snout: {
    hinges: [
      ["nod", [3, 0, 1], Y],
      ["shake", [3, 0, 1], Z],
    ],
    markers: { nape: [0, [3, 0, 1]], whisker_a: [2, [4, 0.5, 1]], whisker_b: [2, [4, -0.5, 1]] },
  },
  tail: {
    hinges: [
      ["wag", [-3, 0, 1], Z],
      ["curl", [-4, 0, 1], Y],
    ],
    markers: { ring: [1, [-3.5, 0, 1.5]], band: [1, [-4, 0, 0.6]], tip: [2, [-6, 0, 1]] },
  },
};

const legNames = Object.keys(LEGS);
const legPoints = (leg) => JOINTS.map(({ name }) => `${name} of ${leg}`);
const markers = Object.entries(CHAINS).flatMap(([chain, { markers }]) =>
  Object.entries(markers).map(([name, [depth, pos]]) => ({ chain, name, depth, pos })),
);
export const POINT_NAMES = [...markers.map(({ name }) => name), ...legNames.flatMap(legPoints)];
export const ANGLE_NAMES = [
  ...legNames.flatMap((leg) =>
    JOINTS.flatMap(({ dofs }) => dofs.map(({ name }) => `${name}_${leg}`)),
  ),
  ...Object.values(CHAINS).flatMap(({ hinges }) => hinges.map(([name]) => name)),
];
const restPoints = [
  ...markers.map(({ pos }) => pos),
  ...legNames.flatMap((leg) => {
    const [x, y, z] = LEGS[leg].hip;
    return MODEL_LENGTHS.map((_, j) => [x, y + j, z]);
  }),
];

/** Each slot is one triangle, with its first corner on a tracked point. */
export const SLOTS = [
  { point: "hip of T1_port", part: 0 },
  { point: "whisker_a", part: 1, chain: 0, depth: 2 },
  { point: "tip", part: 1, chain: 1, depth: 2 },
  ...legNames.flatMap((leg) =>
    [1, 2].map((j) => ({ point: legPoints(leg)[j], from: legPoints(leg)[j - 1], part: 2 })),
  ),
];

export function meshMembers() {
  const index = (name) => POINT_NAMES.indexOf(name);
  const integers = (values) => ({ data: BigInt64Array.from(values, BigInt) });
  const triples = (Type, rows) => ({ data: Type.from(rows.flat()), shape: [rows.length, 3] });
  const vertices = SLOTS.flatMap(({ point }) => {
    const [x, y, z] = restPoints[index(point)];
    return [
      [x, y, z],
      [x + 0.2, y - 0.5, z],
      [x, y - 0.5, z + 0.2],
    ];
  });
  return {
    vertices: triples(Float32Array, vertices),
    faces: triples(
      Int32Array,
      SLOTS.map((_, s) => [s * 3, s * 3 + 1, s * 3 + 2]),
    ),
    face_rgb: triples(
      Uint8Array,
      SLOTS.map((_, s) => [s * 20, 100, 200]),
    ),
    vert_slot: integers(vertices.map((_, v) => Math.floor(v / 3))),
    vert_part: integers(SLOTS.flatMap(({ part }) => [part, part, part])),
    part_names: { data: ["shell", "ends", "limbs"] },
    slot_prox: integers(SLOTS.map(({ from }) => index(from))),
    slot_dist: integers(SLOTS.map(({ from, point }) => (from ? index(point) : -1))),
    slot_chain: integers(SLOTS.map(({ chain }) => chain ?? -1)),
    slot_depth: integers(SLOTS.map(({ depth }) => depth ?? -1)),
    kp_neutral: triples(Float64Array, restPoints),
    anchor_idx: integers(legNames.map((leg) => index(legPoints(leg)[0]))),
  };
}

function articulation() {
  const mat = [X, Y, Z].flat();
  const hips = legNames.map((leg) => [
    `hip.${leg}`,
    { pos: LEGS[leg].hip, mat, chain: null, depth: 0 },
  ]);
  return {
    leg_rest: Object.fromEntries(legNames.map((leg) => [`bend_${leg}`, -0.8])),
    chains: Object.entries(CHAINS).map(([name, { hinges }]) => ({
      name,
      joints: hinges.map(([angle, anchor, axis]) => ({
        angle,
        anchor,
        axis,
        bounds_deg: [-50, 50],
      })),
    })),
    bodies: Object.fromEntries([
      ...hips,
      ...markers.map(({ name, ...body }) => [`${name}.body`, { ...body, mat }]),
    ]),
  };
}

/** The pack's files, by path. */
export function packFiles() {
  const legRows = legNames.flatMap((leg) =>
    JOINTS.map(({ name }, j) => [legPoints(leg)[j], { body: `${name}.${leg}` }]),
  );
  const markerRows = markers.map(({ name }) => [
    name,
    { body: `${name}.body`, base: name === "nape", approximate: name === "tip" },
  ]);
  const mirrored = (leg) => legPoints(leg).map((p) => [p, p.replace("port", "starboard")]);
  return {
    "models/newt/model.toml": stringify({
      name: "newt",
      template: "limbs.toml",
      articulation: "frame.json",
      mesh: "skin.npz",
      rest_axis: Y,
      anchors: legNames.map((leg) => `hip.${leg}`),
    }),
    "models/newt/limbs.toml": stringify({
      name: "newt",
      legs: legNames.map((name) => ({ name, side: LEGS[name].side })),
      joints: JOINTS.map((joint) => ({
        ...joint,
        body: `${joint.name}.{leg}`,
        dofs: joint.dofs.map((dof) => ({ ...dof, angle: "{dof}_{leg}" })),
      })),
      bounds: { knee_bend: [-150, 0], r: { knee_bend: [-140, -1] } },
    }),
    "models/newt/frame.json": JSON.stringify(articulation()),
    "models/newt/skin.npz": writeNpz(meshMembers()),
    "bindings/dots@newt.toml": stringify({
      skeleton: "dots",
      model: "newt",
      points: Object.fromEntries([...legRows, ...markerRows]),
    }),
    "skeletons/dots.toml": stringify({
      skeleton: {
        name: "dots",
        points: POINT_NAMES,
        edges: [["ring", "tip"]],
        symmetries: ["T1_port", "T2_port"].flatMap(mirrored),
        colors: { "*_port": "#f00", "toe of T1_port": "#123456" },
      },
    }),
  };
}

function child(parent, position) {
  const node = new Object3D();
  node.position.copy(position);
  parent.add(node);
  return node;
}

function posedPoints(body, angleOf) {
  const nodes = {};
  const vector = (xyz) => new Vector3(...xyz);
  for (const [leg, { side, hip }] of Object.entries(LEGS)) {
    let node = body;
    JOINTS.forEach(({ quat: [w, x, y, z] = [1, 0, 0, 0], dofs }, j) => {
      node = child(node, j === 0 ? vector(hip) : vector(Y).multiplyScalar(TRUE_LENGTHS[j]));
      nodes[legPoints(leg)[j]] = node;
      node.quaternion.set(x, y, z, w);
      for (const { name, axis, mirror } of dofs) {
        node.rotateOnAxis(
          vector(axis),
          angleOf(`${name}_${leg}`) * (mirror && side === "r" ? -1 : 1),
        );
      }
    });
  }
  for (const [name, { hinges, markers }] of Object.entries(CHAINS)) {
    const root = child(body, vector(hinges[0][1]).add(vector(TRUE_SHIFTS[name])));
    root.scale.setScalar(TRUE_SIZES[name]);
    const links = [{ node: root, pivot: vector(hinges[0][1]) }];
    for (const [angle, pivot, axis] of hinges) {
      const node = child(links.at(-1).node, vector(pivot).sub(links.at(-1).pivot));
      links.push({ node: node.rotateOnAxis(vector(axis), angleOf(angle)), pivot: vector(pivot) });
    }
    for (const [marker, [depth, pos]] of Object.entries(markers)) {
      nodes[marker] = child(links[depth].node, vector(pos).sub(links[depth].pivot));
    }
  }
  return POINT_NAMES.flatMap((name) => nodes[name].getWorldPosition(new Vector3()).toArray());
}

/** A recording with its true angles and body poses. A `roaming` animal travels and turns. */
export function madeUpRecording({ frameCount = 24, roaming = false } = {}) {
  const [points, angles, rootPositions] = [[], [], []];
  for (let frame = 0; frame < frameCount; frame++) {
    const pose = ANGLE_NAMES.map(
      (name, i) => 0.3 * Math.sin(frame / 5 + i) - (name.startsWith("bend") ? 0.9 : 0),
    );
    const way = roaming ? frame : 0;
    const body = new Object3D();
    body.position.set(40 + way * 2, -7, 12 - way);
    body.quaternion.copy(
      new Quaternion().setFromAxisAngle(new Vector3(1, 2, 2).normalize(), 2.5 + way / 10),
    );
    body.scale.setScalar(TRUE_SCALE);
    points.push(...posedPoints(body, (name) => pose[ANGLE_NAMES.indexOf(name)]));
    angles.push(...pose);
    rootPositions.push(...body.position);
  }
  return {
    frameCount,
    pointNames: POINT_NAMES,
    points: Float64Array.from(points),
    angles,
    rootPositions,
  };
}

/** Marks points as not seen, in the given frames or in all. */
export function lose(recording, names, frames = [...Array(recording.frameCount).keys()]) {
  for (const frame of frames) {
    for (const name of names) {
      const at = (frame * POINT_NAMES.length + POINT_NAMES.indexOf(name)) * 3;
      recording.points.fill(NaN, at, at + 3);
    }
  }
  return recording;
}
