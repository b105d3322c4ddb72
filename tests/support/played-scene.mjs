// A whole scene as three.js plays it: every node, vertex and morph weight, by name.
import { AnimationMixer, Box3, Group, LoadingManager, LoopOnce, Texture, Vector3 } from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";

import { load } from "./gltf-playback.mjs";

class PlayedScene {
  /** `nodes` are pairs of a name and an object. */
  constructor(root, animations, nodes) {
    Object.assign(this, { root, animations, nodes, mixer: new AnimationMixer(root) });
    this.meshes = root.getObjectsByProperty("isMesh", true);
    root.updateMatrixWorld(true);
  }

  /** With no animation, as the file was saved. */
  seek(animation, time) {
    this.mixer.stopAllAction();
    if (animation) {
      this.mixer.clipAction(animation).setLoop(LoopOnce).play().clampWhenFinished = true;
      this.mixer.update(time);
    }
    this.root.updateMatrixWorld(true);
    return this;
  }

  /** Of each node of that name. */
  positions(name) {
    const named = this.nodes.filter(([own]) => own === name);
    return named.map(([, object]) => object.getWorldPosition(new Vector3()));
  }

  vertices(meshes = this.meshes) {
    return meshes.flatMap((mesh) =>
      Array.from({ length: mesh.geometry.attributes.position.count }, (_, vertex) =>
        mesh.getVertexPosition(vertex, new Vector3()).applyMatrix4(mesh.matrixWorld),
      ),
    );
  }

  bounds() {
    const box = new Box3().setFromPoints(this.vertices());
    return [[...box.min], [...box.max]];
  }

  morphWeight(name) {
    const mesh = this.meshes.find((each) => each.morphTargetDictionary?.[name] !== undefined);
    return mesh?.morphTargetInfluences[mesh.morphTargetDictionary[name]];
  }
}

export async function playedGlb(bytes) {
  const { scene, animations, parser } = await load(bytes);
  const objects = await parser.getDependencies("node");
  return new PlayedScene(
    scene,
    animations,
    objects.map((object, i) => [parser.json.nodes[i].name || `node ${i}`, object]),
  );
}

/** In metres. Node cannot decode images, so textures load blank. */
export function playedFbx(bytes) {
  globalThis.window ??= { URL };
  const blank = { load: () => new Texture(), setPath() {} };
  const loader = new FBXLoader(new LoadingManager().addHandler(/./, blank));
  const root = loader.parse(new Uint8Array(bytes).buffer, "");
  const holder = new Group().add(root);
  holder.scale.setScalar(root.userData.unitScaleFactor / 100);
  const nodes = [];
  root.traverse((object) => nodes.push([object.userData.originalName, object]));
  return new PlayedScene(holder, root.animations, nodes);
}

/** How far the worst point of either cloud is from the other. Past half of `reach` it may be Infinity. */
export function cloudDistance(a, b, reach = 0.004) {
  const cellOf = (point, shift = [0, 0, 0]) =>
    [...point].reduce(
      (key, value, axis) => key * 65_537 + Math.floor(value / reach + shift[axis] / 2),
      0,
    );
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) =>
    [1, 2, 4].map((bit) => (bits & bit ? 1 : -1)),
  );
  const oneWay = (from, to) => {
    const cells = new Map();
    for (const point of to)
      if (!cells.get(cellOf(point))?.push(point)) cells.set(cellOf(point), [point]);
    const nearest = (point, keys) =>
      Math.min(
        ...keys.flatMap((key) => cells.get(key) ?? []).map((other) => other.distanceTo(point)),
      );
    return from.reduce((worst, point) => {
      if (nearest(point, [cellOf(point)]) <= worst) return worst;
      return Math.max(
        worst,
        nearest(
          point,
          corners.map((corner) => cellOf(point, corner)),
        ),
      );
    }, 0);
  };
  return Math.max(oneWay(a, b), oneWay(b, a));
}
