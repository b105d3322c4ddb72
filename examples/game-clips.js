// The game's clips, made by code for the mannequin: a stand, a walk, a run, two jumps and a wave.
import {
  AnimationClip,
  Euler,
  MathUtils,
  Quaternion,
  QuaternionKeyframeTrack,
  Vector3,
  VectorKeyframeTrack,
} from "three";

const KEYS_PER_SECOND = 60;
const SIDES = { Left: 1, Right: -1 };
const { sin, cos, PI } = Math;
const { lerp, smoothstep } = MathUtils;
const turn = (x, y = 0, z = 0) => new Quaternion().setFromEuler(new Euler(x, y, z));

/** Poses a body by how far each bone has turned from rest, in the world's axes and in metres. */
class Poser {
  constructor(character) {
    character.updateMatrixWorld(true);
    this.rest = new Map();
    for (const bone of character.getObjectsByProperty("isBone", true)) {
      const [place, rotation] = [new Vector3(), new Quaternion()];
      bone.matrixWorld.decompose(place, rotation, new Vector3());
      this.rest.set(bone.name.replace("mixamorig", ""), { bone, place, rotation });
    }
  }

  place(name) {
    return this.rest.get(name).place.clone();
  }

  /** `poseAt(share)` gives the hips' `shift`, and `turns` by bone. The others follow their parents. */
  clip(name, seconds, poseAt) {
    const gaps = Math.round(seconds * KEYS_PER_SECOND);
    const times = Array.from({ length: gaps + 1 }, (_, key) => (key / gaps) * seconds);
    const poses = times.map((time) => poseAt(time / seconds));
    const turnOf = (bone, turns) =>
      bone.isBone
        ? (turns[bone.name.replace("mixamorig", "")] ?? turnOf(bone.parent, turns))
        : new Quaternion();
    const world = (bone, turns) =>
      turnOf(bone, turns).clone().multiply(bone.getWorldQuaternion(new Quaternion()));
    const tracks = Object.keys(poses[0].turns).map((each) => {
      const { bone } = this.rest.get(each);
      const locals = poses.map(({ turns }) =>
        world(bone.parent, turns).invert().multiply(world(bone, turns)).toArray(),
      );
      return new QuaternionKeyframeTrack(`${bone.name}.quaternion`, times, locals.flat());
    });
    if (poses[0].shift) {
      const { bone } = this.rest.get("Hips");
      const path = poses.map(({ shift }) =>
        bone.parent.worldToLocal(this.place("Hips").add(shift)),
      );
      tracks.push(
        new VectorKeyframeTrack(
          `${bone.name}.position`,
          times,
          path.flatMap((at) => [...at]),
        ),
      );
    }
    return new AnimationClip(name, seconds, tracks);
  }

  /** The ball of the foot is `lift` up and `ahead` of where it rests, with the heel raised by `pitch`. */
  leg(side, shift, { ahead, lift = 0, pitch = 0 }) {
    const [hip, knee, ankle, ball] = ["UpLeg", "Leg", "Foot", "ToeBase"].map((part) =>
      this.place(side + part),
    );
    const [thigh, shin] = [knee.clone().sub(hip), ankle.clone().sub(knee)];
    const goal = ankle.sub(ball).applyQuaternion(turn(pitch)).add(ball);
    const way = goal.add(new Vector3(0, lift, ahead)).sub(hip.add(shift));
    const [a, b] = [thigh, shin].map(({ y, z }) => Math.hypot(y, z));
    const reach = Math.min(Math.hypot(way.y, way.z), a + b);
    const corner = (near, far) =>
      Math.acos(Math.min(1, (near ** 2 + reach ** 2 - far ** 2) / (2 * near * reach)));
    const back = ({ y, z }) => Math.atan2(-z, -y);
    return {
      [`${side}UpLeg`]: turn(back(way) - corner(a, b) - back(thigh)),
      [`${side}Leg`]: turn(back(way) + corner(b, a) - back(shin)),
      [`${side}Foot`]: turn(pitch),
      [`${side}ToeBase`]: turn(pitch * smoothstep(lift, 0.03, 0.15)),
    };
  }

  /** A whole pose. `footOf` and `swingOf` take a side's sign. */
  body({ shift, lean = 0, twist = 0, elbows = 0.25, footOf, swingOf }) {
    const turns = { Hips: turn(0), Spine: turn(lean, twist), Head: turn(lean / 3) };
    for (const [side, sign] of Object.entries(SIDES)) {
      turns[`${side}Arm`] = turn(swingOf(sign), 0, -1.35 * sign);
      turns[`${side}ForeArm`] = turn(swingOf(sign) - elbows, 0, -1.45 * sign);
      Object.assign(turns, this.leg(side, shift, footOf(sign)));
    }
    return { shift, turns };
  }
}

function gait(poser, name, { speed, seconds, stance, landing, lift, roll, dip, lowest, ...style }) {
  const stride = speed * seconds;
  const footAt = (phase, start) => {
    const lap = Math.floor(phase - start);
    const share = phase - start - lap;
    const swung = Math.max(0, (share - stance) / (1 - stance));
    return {
      ahead: landing + stride * (start + lap + smoothstep(swung, 0.06, 0.94)),
      lift: lift * sin(PI * swung),
      pitch:
        roll * smoothstep(share, stance * 0.45, stance + 0.05) * (1 - smoothstep(swung, 0.3, 0.9)),
    };
  };
  return poser.clip(name, seconds, (phase) =>
    poser.body({
      shift: new Vector3(0, -dip[0] - dip[1] * cos(4 * PI * (phase - lowest)), stride * phase),
      lean: style.lean,
      twist: 0.12 * cos(2 * PI * phase),
      elbows: style.elbows,
      footOf: (sign) => footAt(phase, sign > 0 ? 0 : 0.5),
      swingOf: (sign) => sign * style.swing * cos(2 * PI * phase),
    }),
  );
}

function jump(poser, name, speed) {
  const [seconds, takeOff, landing] = [0.95, 0.18, 0.8];
  const distance = speed * seconds;
  return poser.clip(name, seconds, (share) => {
    const flight = MathUtils.clamp((share - takeOff) / (landing - takeOff), 0, 1);
    const rise = 4 * flight * (1 - flight);
    const grounded =
      share < takeOff ? share / takeOff : Math.max(0, (share - landing) / (1 - landing));
    const crouch = sin(PI * grounded);
    const ahead =
      distance * lerp(takeOff / 2, (1 + landing) / 2, lerp(flight, smoothstep(flight, 0, 1), 0.4));
    return poser.body({
      shift: new Vector3(0, 0.55 * rise - 0.16 * crouch - 0.02 - 0.02 * speed, distance * share),
      lean: 0.1 + 0.3 * crouch,
      elbows: 0.8,
      footOf: (sign) => ({
        ahead: ahead + 0.08 * sign * speed * rise,
        lift: 0.8 * rise,
        pitch: 0.5 * rise,
      }),
      swingOf: () => 0.5 * crouch - 1.1 * rise,
    });
  });
}

/** `character` stands at the origin, at rest. */
export function gameClips(character) {
  const poser = new Poser(character);
  const idle = poser.clip("idle", 3, (share) =>
    poser.body({
      shift: new Vector3(0, -0.015 + 0.004 * sin(2 * PI * share), 0),
      lean: 0.02 * sin(2 * PI * share),
      footOf: () => ({ ahead: 0 }),
      swingOf: () => 0.03 * sin(2 * PI * share),
    }),
  );
  const walk = gait(poser, "walk", {
    ...{ speed: 1.25, seconds: 1, stance: 0.6, landing: 0.28, lift: 0.08, roll: 0.7 },
    ...{ dip: [0.04, 0.022], lowest: 0.03, lean: 0.05, elbows: 0.3, swing: 0.35 },
  });
  const run = gait(poser, "run", {
    ...{ speed: 3.6, seconds: 0.7, stance: 0.3, landing: 0.28, lift: 0.28, roll: 0.9 },
    ...{ dip: [0.075, 0.025], lowest: 0.15, lean: 0.2, elbows: 1.5, swing: 0.7 },
  });
  const wave = poser.clip("wave", 1.6, (share) => ({
    turns: {
      RightArm: turn(0, 0.3, -0.35),
      RightForeArm: turn(0, 0.3, -1.5 + 0.4 * sin(6 * PI * share)),
    },
  }));
  return { idle, walk, run, hop: jump(poser, "hop", 0), leap: jump(poser, "leap", 3.2), wave };
}
