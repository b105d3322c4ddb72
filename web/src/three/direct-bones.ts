// A player's `direct` mode. three.js no longer walks the bones: skeletons get their matrices from
// wasm, and a bone's `matrixWorld` is filled in when something reads it.
import type { Matrix4, Object3D, Skeleton, SkinnedMesh } from "three";

import { MarrowError } from "../core/error.js";
import type { CharacterViews, RawPalette } from "../play/native.js";
import { withAncestors } from "./hierarchy.js";
import { isBone } from "./rest-pose.js";

const taken = /* @__PURE__ */ new WeakSet<Object3D>();

/** The lowest node that is above every bone, or the root if that is one. */
export function anchorOf(nodes: Object3D[]): Object3D {
  const path = new Set(withAncestors(nodes, nodes.filter(isBone)));
  let anchor = nodes[0];
  for (;;) {
    const below = anchor.children.filter((child) => path.has(child));
    if (below.length !== 1 || isBone(below[0]) || isBone(anchor)) return anchor;
    anchor = below[0];
  }
}

function areAlike(a: Skeleton, b: Skeleton): boolean {
  return (
    a.bones.length === b.bones.length &&
    a.bones.every((bone, i) => bone === b.bones[i] && a.boneInverses[i].equals(b.boneInverses[i]))
  );
}

export class DirectBones {
  /** The bones below the anchor, and whatever leads to them. */
  readonly nodes: Set<Object3D>;
  readonly palette: RawPalette & { nodes: number[]; bindInverses: number[] } = {
    nodes: [],
    bindInverses: [],
  };

  /** Each skeleton's first matrix in the palette. */
  readonly #skeletons = new Map<Skeleton, number>();
  readonly #undo: (() => void)[] = [];
  #props: Object3D[] = [];
  /** Counts the changes of pose or place. */
  #version = 0;
  #computed = -1;
  #views!: () => CharacterViews;
  #takeMatrices!: () => void;

  constructor(
    all: Object3D[],
    private readonly index: Map<unknown, number>,
    private readonly anchor: Object3D,
  ) {
    const below = anchor.getObjectsByProperty("isObject3D", true).slice(1);
    this.nodes = new Set(withAncestors(below, below.filter(isBone)));
    if (below.some((node) => taken.has(node))) {
      throw new MarrowError(
        "bad-argument",
        "these bones have a direct player. Dispose of it first.",
      );
    }
    for (const { skeleton } of all as SkinnedMesh[]) {
      if (!skeleton?.bones.every((bone) => this.nodes.has(bone))) continue;
      const twin = [...this.#skeletons].find(([other]) => areAlike(other, skeleton));
      this.#skeletons.set(skeleton, twin?.[1] ?? this.palette.nodes.length);
      if (twin) continue;
      this.palette.nodes.push(...skeleton.bones.map((bone) => index.get(bone)!));
      for (const { elements } of skeleton.boneInverses) this.palette.bindInverses.push(...elements);
    }
  }

  /** `takeMatrices` fills the worlds and the palette of the views, from their placement. */
  attach(views: () => CharacterViews, takeMatrices: () => void): void {
    this.#views = views;
    this.#takeMatrices = takeMatrices;
    for (const node of this.nodes) this.#takeNode(node);
    for (const [skeleton, first] of this.#skeletons) this.#takeSkeleton(skeleton, first);
    this.#findProps();
  }

  invalidate(): void {
    this.#version++;
  }

  restore(): void {
    for (const undo of this.#undo.splice(0)) undo();
  }

  readonly #findProps = (): void => {
    this.#props = [...this.nodes].flatMap(({ children }) =>
      children.filter((child) => !this.nodes.has(child)),
    );
  };

  #current(): CharacterViews {
    const views = this.#views();
    if (this.#computed === this.#version) return views;
    this.#computed = this.#version;
    const { elements } = this.anchor.matrixWorld;
    for (let i = 0; i < 16; i++) views.placement[i] = elements[i];
    this.#takeMatrices();
    return views;
  }

  #updateProps(): void {
    const props = this.#props;
    for (let i = 0; i < props.length; i++) props[i].updateMatrixWorld(true);
  }

  #replace(object: object, members: PropertyDescriptorMap): void {
    for (const [key, descriptor] of Object.entries(members)) {
      const own = Object.getOwnPropertyDescriptor(object, key);
      Object.defineProperty(object, key, { configurable: true, ...descriptor });
      this.#undo.push(() =>
        own ? Object.defineProperty(object, key, own) : Reflect.deleteProperty(object, key),
      );
    }
  }

  #takeNode(node: Object3D): void {
    const at = this.index.get(node)! * 16;
    const matrix = node.matrixWorld;
    // Of several top bones, one is enough to do the work of all.
    const isIdle = node.parent === this.anchor && node !== this.nodes.values().next().value;
    let version = -1;
    const get = (): Matrix4 => {
      if (version !== this.#version) matrix.fromArray(this.#current().worlds, at);
      version = this.#version;
      return matrix;
    };
    const update = (): void => {
      if (isIdle) return;
      this.#version++;
      this.#updateProps();
    };
    const updateWorld = (parents: boolean, children: boolean): boolean => {
      if (parents) this.anchor.updateWorldMatrix(true, false);
      this.#version++;
      if (children) this.#updateProps();
      return true;
    };
    this.#replace(node, {
      matrixWorld: { get },
      updateMatrixWorld: { value: update, writable: true },
      updateWorldMatrix: { value: updateWorld, writable: true },
    });
    taken.add(node);
    node.addEventListener("childadded", this.#findProps);
    node.addEventListener("childremoved", this.#findProps);
    this.#undo.push(() => {
      taken.delete(node);
      node.removeEventListener("childadded", this.#findProps);
      node.removeEventListener("childremoved", this.#findProps);
    });
  }

  #takeSkeleton(skeleton: Skeleton, first: number): void {
    const end = first + skeleton.bones.length;
    let own: Float32Array | undefined;
    const update = (): void => {
      const { palette } = this.#current();
      if (!own?.length) own = palette.subarray(first * 16, end * 16);
      skeleton.boneMatrices?.set(own);
      if (skeleton.boneTexture) skeleton.boneTexture.needsUpdate = true;
    };
    this.#replace(skeleton, { update: { value: update, writable: true } });
  }
}
