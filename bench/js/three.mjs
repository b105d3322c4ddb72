import assert from "node:assert/strict";

import { AnimatedBounds, characterToThree, Crowd, init, Player } from "marrow-motion/three";
import { init as initTools, mannequin } from "marrow-motion/tools";
import { Group, Matrix4, PerspectiveCamera, Raycaster, Sphere, Vector3 } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { assertBelow, assertClose } from "../../tests/support/assertions.mjs";
import { loadBot, meshesOf } from "../../tests/support/oracle.mjs";
import {
  bonesOf,
  distanceFromMember,
  mixerPlaying,
  swayClip,
} from "../../tests/support/three-scenes.mjs";
import { printRatio, race } from "./measure.mjs";

const CROWD_SIZE = 500;
const FRAME_SECONDS = 1 / 60;

/** Every bone moves in every clip, so neither side can skip a track. */
function benchCrowd(character, name) {
  const clips = [1, 2, 3, 4].map((seed) => swayClip(character, seed, { keys: 121 }));
  const crowd = new Crowd(character, CROWD_SIZE);
  const scene = new Group();
  const peers = crowd.members.map((member, i) => {
    const copy = clone(character);
    copy.position.set(i % 25, 0, Math.floor(i / 25));
    scene.add(copy);
    crowd.setMatrixAt(i, new Matrix4().setPosition(copy.position));
    member.play(clips[i % 4], { time: i * 0.007 });
    const mixer = mixerPlaying(copy, clips[i % 4]).update(i * 0.007);
    return { copy, mixer, skeletons: meshesOf(copy).map((mesh) => mesh.skeleton) };
  });
  const three = () => {
    for (const { mixer } of peers) mixer.update(FRAME_SECONDS);
    scene.updateMatrixWorld();
    for (const { skeletons } of peers) for (const skeleton of skeletons) skeleton.update();
  };
  const own = () => crowd.update(FRAME_SECONDS);
  three();
  own();
  peers.forEach(({ copy }, i) => assertBelow(distanceFromMember(crowd, i, copy, 10), 2e-5));
  printRatio(
    `\`Crowd\`: ${CROWD_SIZE} ${name} of ${bonesOf(character).length} bones to final bone matrices`,
    "`AnimationMixer`, `updateMatrixWorld`, `Skeleton.update`",
    ...race([three, own]),
    15,
  );
  crowd.dispose();
}

/** Members stand all round the camera, which sees a tenth of the circle. */
async function benchCulling(character) {
  const size = 10_000;
  const clips = [1, 2, 3, 4].map((seed) => swayClip(character, seed, { keys: 121 }));
  const [plain, culled] = [0, 1].map(() => {
    const crowd = new Crowd(character, size);
    crowd.members.forEach((member, i) => {
      const place = new Vector3().setFromCylindricalCoords(150 * Math.sqrt(i / size), i * 2.4, 0);
      crowd.setMatrixAt(i, new Matrix4().setPosition(place));
      member.play(clips[i % 4], { time: i * 0.007 });
    });
    return crowd;
  });
  const camera = new PerspectiveCamera(36, 1, 0.1, 200);
  camera.position.y = 1.6;
  await culled.prepare();
  const times = race([
    () => plain.update(FRAME_SECONDS),
    () => culled.update(FRAME_SECONDS, camera),
  ]);
  const meshes = culled.object.getObjectsByProperty("isMesh", true);
  const drawn = meshes.reduce((sum, { count }) => sum + count, 0);
  assert.ok(drawn >= size / 10);
  printRatio(`\`Crowd\` of ${size} with a camera, ${drawn} drawn`, "the same without", ...times, 5);
  for (const crowd of [plain, culled]) crowd.dispose();
}

/** Posing is timed on both sides, and so weighs on the faster. */
function posable(bot) {
  const player = new Player(bot);
  player.play(swayClip(bot, 1, { keys: 121 }));
  const hips = bonesOf(bot)[0];
  const raycaster = new Raycaster();
  const meshes = meshesOf(bot);
  const pose = (call) => {
    player.base.time = call * 0.37;
    player.update(0);
    bot.updateMatrixWorld();
  };
  const measure = (call) => {
    pose(call);
    for (const mesh of meshes) mesh.computeBoundingBox();
  };
  const cast = (call) => {
    pose(call);
    const { origin, direction } = raycaster.ray;
    direction.set(Math.sin(call), -0.2, Math.cos(call)).normalize();
    origin.setFromMatrixPosition(hips.matrixWorld).addScaledVector(direction, -3);
    return raycaster.intersectObjects(meshes, false);
  };
  return { meshes, measure, cast };
}

function benchQueries() {
  const bot = loadBot("y");
  const [three, own] = [posable(clone(bot)), posable(bot)];
  const bounds = new AnimatedBounds(bot);
  const corners = ({ meshes }) => meshes.map(({ boundingBox: { min, max } }) => [...min, ...max]);
  for (const call of [0, 1, 2]) {
    for (const side of [three, own]) side.measure(call);
    assertClose(corners(own), corners(three), 1e-3, "the box, in centimetres,");
  }
  const measuring = race([three.measure, own.measure]);
  printRatio(
    "Y Bot's exact bounds, a new pose each time",
    "`computeBoundingBox`",
    ...measuring,
    100,
  );

  // At its best, three.js is spared the new bounds that each pose would need.
  for (const mesh of three.meshes) {
    Object.assign(mesh, { boundingBox: null, boundingSphere: new Sphere(new Vector3(), Infinity) });
  }
  const hits = (side, call) =>
    side.cast(call).map(({ faceIndex, distance }) => [faceIndex, distance]);
  for (const call of [0, 1, 2]) {
    assert.ok(hits(own, call).length > 0);
    assert.deepEqual(hits(own, call), hits(three, call));
  }
  printRatio(
    "One ray cast on Y Bot, a new pose each time",
    "three.js",
    ...race([three.cast, own.cast]),
    100,
  );
  bounds.dispose();
}

export async function run() {
  await Promise.all([init(), initTools()]);
  benchCrowd(loadBot("y"), "Y Bots");
  benchCrowd(characterToThree(mannequin()), "mannequins");
  await benchCulling(characterToThree(mannequin()));
  benchQueries();
}
