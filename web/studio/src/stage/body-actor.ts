import type { BodyModel, BodyMotion } from "marrow-motion/body";
import { BodyMesh } from "marrow-motion/three";
import { Vector3 } from "three";

import type { Actor } from "./actor.js";
import { disposeMeshes } from "./character-model.js";

export function bodyActor(body: BodyModel, motion: BodyMotion): Actor {
  const mesh = Object.assign(new BodyMesh(body, motion), { castShadow: true });
  return {
    object: mesh,
    root: mesh,
    seek(frame) {
      if (mesh.frame !== Math.round(frame)) mesh.showFrame(Math.round(frame));
    },
    centre: () => new Vector3().fromArray(mesh.joints).add(mesh.position),
    dispose: () => disposeMeshes(mesh),
  };
}
