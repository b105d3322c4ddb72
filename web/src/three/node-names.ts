import { type Object3D, PropertyBinding } from "three";

/** Finds nodes by a name as a file spelt it, or as a three.js loader left it. */
export class NodeNames {
  readonly #byKey = new Map<string, Object3D[]>();

  constructor(readonly nodes: Object3D[]) {
    for (const node of nodes) {
      // GLTFLoader numbers names that repeat, and keeps the file's own in userData.
      const names: unknown[] = [node.name, node.userData.name, node.uuid];
      const keys = names.filter((name) => typeof name === "string").map(sanitised);
      for (const key of new Set(keys)) {
        if (!this.#byKey.get(key)?.push(node)) this.#byKey.set(key, [node]);
      }
    }
  }

  /** In traversal order. */
  all(name: string): Object3D[] {
    return this.#byKey.get(sanitised(name)) ?? [];
  }

  first(name: string): Object3D | undefined {
    const matches = this.all(name);
    return matches.find((node) => node.name === name) ?? matches[0];
  }
}

export function sanitised(name: string): string {
  return PropertyBinding.sanitizeNodeName(name);
}
