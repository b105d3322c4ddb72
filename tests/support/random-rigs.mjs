// Seeded rigs with the habits of real ones, and the roles that their bones truly have.
import { Box3, Matrix4, Quaternion, Vector3 } from "three";

const PARTS =
  "Hips Spine Neck Head Shoulder UpperArm LowerArm Hand UpperLeg LowerLeg Foot Toes Finger".split(
    " ",
  );
const style = (words, name) => (part, side) =>
  name(words.split(" ")[PARTS.indexOf(part)] ?? part, side);
const word = { L: "Left", R: "Right", "": "" };
const STYLES = [
  style(
    "Hips Spine Neck Head Shoulder Arm ForeArm Hand UpLeg Leg Foot ToeBase HandIndex",
    (part, side) => `mixamorig:${word[side]}${part}`,
  ),
  style(
    "pelvis spine neck head clavicle upperarm lowerarm hand thigh calf foot ball index",
    (part, side) => part + (side && `_${side.toLowerCase()}`),
  ),
  style(
    "spine spine spine spine shoulder upper_arm forearm hand thigh shin foot toe f_index",
    (part, side) => `DEF-${part}${side && `.${side}`}`,
  ),
  style(
    "Pelvis Spine Neck Head Clavicle UpperArm Forearm Hand Thigh Calf Foot Toe0 Finger",
    (part, side) => `Bip01 ${side} ${part}`,
  ),
  style(
    "hip abdomen neck head Collar Shldr ForeArm Hand Thigh Shin Foot Toe Index",
    (part, side) => side.toLowerCase() + part,
  ),
  style(
    "Hips Chest Neck Head Collar Shoulder Elbow Wrist Hip Knee Ankle Toe Finger",
    (part, side) => word[side] + part,
  ),
  style(
    "センター 上半身 首 頭 肩 腕 ひじ 手首 足 ひざ 足首 つま先 指",
    (part, side) => ({ L: "左", R: "右", "": "" })[side] + part,
  ),
];
const FOREIGN = style(
  "bassin dos cou tete epaule bras coude main cuisse genou pied orteil doigt",
  (part, side) => `${part}_${{ L: "G", R: "D", "": "" }[side]}`,
);
const NAMELESS = () => "Bone";
const LIMBS = [
  ["UpperArm", "LowerArm", "Hand"],
  ["UpperLeg", "LowerLeg", "Foot"],
];
const v = (x, y, z) => new Vector3(x, y, z);
const turn = (axis, degrees) => new Quaternion().setFromAxisAngle(axis, (degrees * Math.PI) / 180);

class Rig {
  bones = [];

  constructor(random) {
    this.between = (low, high) => low + (high - low) * random();
    this.chance = (share) => random() < share;
    this.pick = (list) => list[Math.floor(random() * list.length)];
  }

  /** `tip` is where its flesh ends, if it moves any. */
  add(parent, part, side, place, tip, more = {}) {
    const bone = {
      parent,
      part,
      side,
      place: place.clone(),
      tip: tip?.clone(),
      radius: 0.04,
      ...more,
    };
    this.bones.push(bone);
    return bone;
  }

  /** A bone from each place to the next. */
  chain(parent, parts, side, places, more) {
    return parts.map(
      (part, i) => (parent = this.add(parent, part, side, places[i], places[i + 1], more)),
    );
  }

  find = (part, side = "") =>
    this.bones.find((bone) => bone.isBody && bone.part === part && bone.side === side);
  both = (visit) =>
    [
      ["L", 1],
      ["R", -1],
    ].forEach(([side, x]) => visit(side, x));
}

function growBody(rig) {
  const { between, chance, pick } = rig;
  const [thigh, shin, torso] = [between(0.3, 0.5), between(0.32, 0.46), between(0.38, 0.6)];
  const [upper, fore, width] = [between(0.22, 0.32), between(0.2, 0.28), between(0.14, 0.24)];
  const [hip, isBody] = [0.08 + thigh + shin, true];
  const top = hip + torso;
  rig.root = rig.add(undefined, "Root", "", v(0, 0, 0));
  const hips = rig.add(rig.root, "Hips", "", v(0, hip + 0.04, 0), v(0, hip + 0.12, 0), {
    isBody,
    radius: 0.13,
  });
  const spines = pick([1, 2, 3, 3, 5]);
  const places = Array.from({ length: spines + 1 }, (_, i) =>
    v(0, hip + 0.12 + ((torso - 0.1) * i) / spines, -0.01),
  );
  const chest = rig.chain(hips, Array(spines).fill("Spine"), "", places, { radius: 0.13 }).at(-1);
  const neck = chance(0.85)
    ? rig.add(chest, "Neck", "", v(0, top + 0.04, 0), v(0, top + 0.13, 0.01))
    : chest;
  const skull = between(0.2, 0.45);
  const head = rig.add(neck, "Head", "", v(0, top + 0.13, 0.01), v(0, top + 0.13 + skull, 0.01), {
    isBody,
    radius: skull / 2.2,
  });
  if (chance(0.4)) rig.add(head, "HeadTop_End", "", head.tip);
  const [hasCollars, hasToes, fingers] = [chance(0.8), chance(0.7), pick([0, 0, 2, 5, 5])];
  // Posed: the arms lowered and bent, and the knees bent a little.
  const [droop, elbow, knee] = [
    pick([0, 0, 45, between(0, 75)]),
    pick([2, between(0, 40)]),
    between(1, 8),
  ];
  rig.both((side, x) => {
    const along = (length, bend) =>
      v(x * length, 0, 0)
        .applyQuaternion(turn(v(0, -x, 0), bend))
        .applyQuaternion(turn(v(0, 0, -x), droop));
    const arm = [v(x * width, top, 0)];
    for (const step of [along(upper, 0), along(fore, elbow), along(0.09, elbow)])
      arm.push(arm.at(-1).clone().add(step));
    const collar = hasCollars
      ? rig.add(chest, "Shoulder", side, v(x * 0.04, top - 0.01, 0.01), arm[0])
      : chest;
    const hand = rig.chain(collar, LIMBS[0], side, arm, { isBody }).at(-1);
    for (let i = 0; i < fingers; i++) {
      const joints = [0, 1, 2, 3].map((k) =>
        hand.place
          .clone()
          .add(along((i ? 0.09 : 0.03) + 0.027 * k, elbow))
          .add(v(0, 0, 0.04 - 0.02 * i)),
      );
      rig.chain(hand, ["Finger", "Finger", "Finger"], side, joints, { radius: 0.01 });
    }
    const leg = [
      v(0, hip, 0),
      v(0, 0.08 + shin, knee * 0.004),
      v(0, 0.08, 0),
      v(0, 0.02, 0.13),
      v(0, 0.02, 0.2),
    ].map((place) => place.setX(x * 0.09));
    rig.chain(hips, hasToes ? [...LIMBS[1], "Toes"] : LIMBS[1], side, leg, { isBody });
  });
}

/** Each changes both sides alike. */
const HABITS = {
  split(rig) {
    const [parts, isInChain, share] = [
      rig.pick([
        ["LowerArm"],
        ["UpperArm", "LowerArm"],
        ["UpperArm", "LowerArm", "UpperLeg", "LowerLeg"],
      ]),
      rig.chance(0.6),
      rig.between(0.4, 0.6),
    ];
    const suffix = rig.pick(["Twist", ".001"]);
    for (const bone of rig.bones.filter(({ isBody, part }) => isBody && parts.includes(part))) {
      const next = rig.bones.find(({ parent, isBody }) => parent === bone && isBody);
      const half = rig.add(
        bone,
        bone.part,
        bone.side,
        bone.place.clone().lerp(bone.tip, share),
        bone.tip,
        { suffix },
      );
      bone.tip = half.place;
      if (isInChain) next.parent = half;
    }
  },
  duplicate(rig) {
    for (const prefix of ["IK_", "FK_", "MCH-", "ORG-", "ctrl_", "MCH-stretch_"].slice(
      rig.pick([0, 2, 4, 5]),
    )) {
      const isLoose = rig.chance(0.3);
      rig.both((side) => {
        for (const parts of LIMBS) {
          const limb = parts.map((part) => rig.find(part, side));
          let parent = isLoose ? rig.root : limb[0].parent;
          for (const bone of limb)
            parent = rig.add(parent, bone.part, side, bone.place, undefined, { prefix });
        }
      });
    }
  },
  detach(rig) {
    const part = rig.pick(["Foot", "Foot", "Hand"]);
    rig.both((side) => (rig.find(part, side).parent = rig.root));
  },
  dress(rig) {
    const [hips, head] = [rig.find("Hips"), rig.find("Head")];
    const hang = (parent, part, from, step, count) =>
      rig.chain(
        parent,
        Array(count).fill(part),
        "",
        Array.from({ length: count + 1 }, (_, i) =>
          parent.place.clone().add(from).addScaledVector(step, i),
        ),
      );
    const [hair, skirt] = [rig.between(0.06, 0.14), rig.between(0.08, 0.16)];
    rig.both((_, x) => {
      hang(head, "Hair", v(x * 0.1, 0.15, -0.05), v(x * 0.02, -hair, -0.02), 4);
      for (const z of [-0.1, 0.1])
        hang(hips, "Skirt", v(x * 0.12, 0, z), v(x * 0.03, -skirt, z / 4), 3);
    });
  },
};

/** Any order that has parents first. */
function shuffled({ bones, pick }) {
  const order = [];
  for (let ready = bones.filter(({ parent }) => !parent); ready.length > 0;) {
    const next = pick(ready);
    order.push(next);
    ready = [
      ...ready.filter((bone) => bone !== next),
      ...bones.filter(({ parent }) => parent === next),
    ];
  }
  return order;
}

/** A character in any space, with any bone axes, and `roles`: the bone that has each. */
export function randomRig(random, leastBones = 0) {
  const rig = new Rig(random);
  const { between, chance, pick } = rig;
  growBody(rig);
  const hasSkin = chance(0.8) || leastBones > 0;
  const naming = pick([...STYLES, FOREIGN, NAMELESS, NAMELESS]);
  // With neither a mesh nor names, nothing could tell a copy or a loose bone from the body's own.
  const isTellable = hasSkin || STYLES.includes(naming);
  const habits = Object.keys(HABITS).filter(
    (habit) => chance(0.35) && (isTellable || ["split", "dress"].includes(habit)),
  );
  for (const habit of habits) HABITS[habit](rig);
  while (rig.bones.length < leastBones) HABITS[pick(["duplicate", "duplicate", "dress"])](rig);

  const bones = shuffled(rig);
  const whole = turn(v(0, 1, 0), pick([0, 0, 180, 90, between(0, 360)])).premultiply(
    turn(v(1, 0, 0), pick([0, 0, 90])),
  );
  const scale = pick([1, 1, 100, between(0.01, 10)]);
  const axes = pick(["world", "along", "any"]);
  for (const bone of bones) {
    const own = {
      world: () => new Quaternion(),
      any: () => new Quaternion(...[0, 0, 0, 0].map(() => between(-1, 1))).normalize(),
      along: () =>
        new Quaternion().setFromUnitVectors(
          v(0, 1, 0),
          bone.tip?.clone().sub(bone.place).normalize() ?? v(0, 1, 0),
        ),
    }[axes]();
    bone.world = new Matrix4().compose(bone.place, own, v(1, 1, 1));
  }
  const boxOf = ({ world, tip, radius }) => {
    if (!tip) return [1, 1, 1, -1, -1, -1];
    const end = tip.clone().applyMatrix4(world.clone().invert());
    const box = new Box3().setFromPoints([v(0, 0, 0), end]).expandByVector(
      v(
        ...end
          .clone()
          .normalize()
          .toArray()
          .map((c) => radius * Math.sqrt(1 - c * c)),
      ),
    );
    return [...box.min, ...box.max];
  };
  const nameOf = ({ part, side, prefix = "", suffix = "" }) =>
    naming === NAMELESS
      ? naming()
      : naming(part, side).replace(/^(.*:)?(DEF-)?/, (all, space = "") =>
          prefix ? space + prefix : all,
        ) + suffix;
  const names = bones.map(nameOf);
  const placed = new Matrix4().compose(v(0, 0, 0), whole, v(scale, scale, scale));
  const roles = bones.flatMap(({ isBody, part, side }, i) =>
    isBody ? [[side ? word[side].toLowerCase() + part : part.toLowerCase(), i]] : [],
  );
  return {
    character: {
      boneNames: names.map((name, i) => (names.indexOf(name) < i ? `${name}.${i}` : name)),
      boneParents: bones.map(({ parent }) => bones.indexOf(parent)),
      restMatrices: Float64Array.from(
        bones.flatMap(
          ({ parent, world }) =>
            (parent ? parent.world.clone().invert() : placed.clone()).multiply(world).elements,
        ),
      ),
      boneBoxes: hasSkin ? Float64Array.from(bones.flatMap(boxOf)) : undefined,
    },
    roles: Object.fromEntries(roles),
    traits: [
      nameOf({ part: "LowerArm", side: "L" }),
      hasSkin ? "skin" : "no skin",
      axes,
      ...habits,
    ].join(", "),
  };
}
