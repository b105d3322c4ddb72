import type { FlyOverlay, KeypointFit } from "marrow-motion/ik";
import { FlyMesh } from "marrow-motion/three";
import * as THREE from "three";

import type { Outcome } from "../model.js";
import { standing } from "../scene-of.js";
import { colour } from "../ui/dom.js";
import type { Actor, Scene } from "./actor.js";
import { disposeMeshes } from "./character-model.js";

// A recording is in any units, so it is shown at about a person's size.
const STAGE_SIZE = 1.8;
const HEIGHT_SHARE = 0.7;
const POINT_RADIUS = 0.02;
const CLEARANCE = 0.1;
/** A fly's own axes are X forward and Z up. */
const UPRIGHT = new THREE.Matrix4().set(0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 1);
// Enough frames to find how far the legs reach.
const SAMPLED_FRAMES = 50;

const isSeen = (point: THREE.Vector3): boolean => Number.isFinite(point.lengthSq());

/** The points of a frame, of which those that were not seen are NaN. */
function pointsAt(points: ArrayLike<number>, frameCount: number, frame: number): THREE.Vector3[] {
  const count = points.length / frameCount / 3;
  return Array.from({ length: count }, (_, i) =>
    new THREE.Vector3().fromArray(points, (frame * count + i) * 3),
  );
}

function placement(
  points: ArrayLike<number>,
  frameCount: number,
  fit: KeypointFit | undefined,
): THREE.Matrix4 {
  const turn = new THREE.Quaternion().fromArray(fit?.rootRotations ?? [0, 0, 0, 1]);
  const matrix = UPRIGHT.clone();
  if (Number.isFinite(turn.w))
    matrix.multiply(new THREE.Matrix4().makeRotationFromQuaternion(turn.invert()));
  const boxes = Array.from({ length: SAMPLED_FRAMES }, (_, i) => {
    const seen = pointsAt(points, frameCount, Math.floor((i * frameCount) / SAMPLED_FRAMES)).filter(
      isSeen,
    );
    return new THREE.Box3().setFromPoints(seen.map((point) => point.applyMatrix4(matrix)));
  }).filter((box) => !box.isEmpty());
  if (boxes.length === 0) return matrix;
  const scale =
    STAGE_SIZE /
    (Math.max(...boxes.map((box) => Math.max(...box.getSize(new THREE.Vector3())))) || 1);
  const origin = boxes[0]
    .getCenter(new THREE.Vector3())
    .setY(Math.min(...boxes.map(({ min }) => min.y)));
  return new THREE.Matrix4()
    .makeScale(scale, scale, scale)
    .setPosition(origin.multiplyScalar(-scale).setY(origin.y + CLEARANCE))
    .multiply(matrix);
}

function pointsActor(points: Float32Array, frameCount: number, toWorld: THREE.Matrix4): Actor {
  const material = new THREE.MeshBasicMaterial({ color: colour("source") });
  const count = points.length / frameCount / 3;
  const mesh = new THREE.InstancedMesh(
    new THREE.SphereGeometry(POINT_RADIUS, 10, 6),
    material,
    count,
  );
  Object.assign(mesh, { castShadow: true, frustumCulled: false, renderOrder: 1 });
  const box = new THREE.Box3();
  return {
    object: mesh,
    root: mesh,
    set showsThrough(through: boolean) {
      material.depthTest = !through;
    },
    seek(frame) {
      const seen = pointsAt(points, frameCount, Math.round(frame)).filter(isSeen);
      seen.forEach((point, i) =>
        mesh.setMatrixAt(i, new THREE.Matrix4().setPosition(point.applyMatrix4(toWorld))),
      );
      if (seen.length > 0) box.setFromPoints(seen);
      mesh.count = seen.length;
      mesh.instanceMatrix.needsUpdate = true;
    },
    centre: () => box.getCenter(new THREE.Vector3()),
    dispose: () => disposeMeshes(mesh),
  };
}

function flyActor(overlay: FlyOverlay, fit: KeypointFit, toWorld: THREE.Matrix4): Actor {
  const mesh = Object.assign(new FlyMesh(overlay), { castShadow: true });
  let shown: number | undefined;
  return {
    object: new THREE.Group().add(standing(mesh, toWorld.elements)),
    root: mesh,
    seek(frame) {
      if (shown !== Math.round(frame)) mesh.setFrame(fit, (shown = Math.round(frame)));
    },
    centre: () => mesh.geometry.boundingSphere!.center.clone().applyMatrix4(toWorld),
    dispose: () => disposeMeshes(mesh),
  };
}

/** Tracked points, and the fly that was fitted to them if there is one. */
export function keypointScene(
  { points, fit }: NonNullable<Outcome["keypoints"]>,
  frameCount: number,
  overlay: FlyOverlay | undefined,
): Scene {
  const toWorld = placement(fit?.modelPoints ?? points, frameCount, fit);
  const source = pointsActor(points, frameCount, toWorld);
  if (!fit || !overlay) return { lead: source, size: STAGE_SIZE * HEIGHT_SHARE };
  return { lead: flyActor(overlay, fit, toWorld), source, size: STAGE_SIZE * HEIGHT_SHARE };
}
