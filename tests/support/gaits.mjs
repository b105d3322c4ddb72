// The game's generated clips, X Bot's real ones, and what three.js says of the feet that play them.
import assert from "node:assert/strict";

import { characterToThree, init, Player } from "marrow-motion/three";
import { init as initTools, mannequin } from "marrow-motion/tools";
import { Vector3 } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import { gameClips } from "../../examples/game-clips.js";
import { needsShared, readShared } from "./environment.mjs";
import { nodesOf, parseGltf } from "./three-scenes.mjs";

await Promise.all([init(), initTools()]);

export const FRAME = 1 / 60;
export const body = characterToThree(mannequin());
export const clips = gameClips(clone(body));

export async function loadXBot() {
  const { scene, animations } = await parseGltf(
    new Uint8Array(readShared("rigs", "xbot.glb")).buffer,
  );
  return { body: scene, clips: Object.fromEntries(animations.map((clip) => [clip.name, clip])) };
}

/**
 * Each is a name, its test options, what loads it, and the measure of slide that it is held to. The
 * first travels. The second is on the spot, and its round toes roll by a millimetre in some frames.
 */
export const WALKERS = [
  ["the mannequin", {}, () => ({ body, clips }), "frameSlide"],
  ["X Bot", needsShared(), loadXBot, "slide"],
];

export const newPlayer = (character = body, options) => new Player(clone(character), options);

export function playFor(player, seconds, onFrame = () => {}) {
  for (let frame = 0; frame < Math.round(seconds / FRAME); frame++) {
    player.update(FRAME);
    onFrame(frame);
  }
}

export const placeOf = (root, bone) =>
  root.getObjectByName(`mixamorig${bone}`).getWorldPosition(new Vector3());

/** For a character at rest at the origin: a function that gives each sole's skinned vertices. */
export function soleReader(root) {
  root.updateMatrixWorld(true);
  const skinned = ([mesh, vertex]) =>
    mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(mesh.matrixWorld);
  const low = nodesOf(root)
    .filter((node) => node.isSkinnedMesh)
    .flatMap((mesh) =>
      Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) => [mesh, i]),
    )
    .filter((each) => skinned(each).y < 0.02);
  const sides = [1, -1].map((sign) => low.filter((each) => skinned(each).x * sign > 0));
  return () => {
    root.updateMatrixWorld(true);
    return sides.map((side) => side.map(skinned));
  };
}

const TOUCH_METRES = 0.01;

/**
 * The slide of the worst plant and of the worst frame, the greatest depth, and the share of frames with a foot down.
 * A foot is planted from the frame after it lands to the one before it leaves. It rolls and pivots,
 * so its slide is that of its stillest vertex on the ground.
 */
export function measureSoles(player, readSoles, seconds, heightAt = () => 0) {
  const above = ({ x, y, z }) => y - heightAt(x, z);
  const frames = [];
  let [last, depth] = [readSoles(), 0];
  playFor(player, seconds, () => {
    const soles = readSoles();
    const speedOf = (point, before) =>
      Math.max(above(point), above(before)) < TOUCH_METRES
        ? Math.hypot(point.x - before.x, point.z - before.z) / FRAME
        : Infinity;
    frames.push(
      soles.map((sole, side) => Math.min(...sole.map((point, i) => speedOf(point, last[side][i])))),
    );
    depth = Math.max(depth, ...soles.flat().map((point) => -above(point)));
    last = soles;
  });
  const plants = [0, 1].flatMap((side) => {
    const runs = [[]];
    frames.forEach((feet, frame) => {
      const isPlanted = [-1, 0, 1].every((near) => frames[frame + near]?.[side] < Infinity);
      if (isPlanted) runs.at(-1).push(feet[side]);
      else runs.push([]);
    });
    return runs.filter((run) => run.length > 0);
  });
  assert.ok(plants.length > 0, "no foot was planted");
  const slide = Math.max(...plants.map((run) => run.reduce((a, b) => a + b) / run.length));
  const down = frames.filter((feet) => feet.some(Number.isFinite)).length / frames.length;
  return { slide, frameSlide: Math.max(...plants.flat()), depth, down };
}
