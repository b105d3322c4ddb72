import { Matrix4 } from "three";

/** Each node's matrix in its root's space, from flat local ones. */
export function restWorlds(parents: number[], locals: Float64Array): Matrix4[] {
  const worlds: Matrix4[] = [];
  parents.forEach((parent, i) => {
    const world = new Matrix4().fromArray(locals, i * 16);
    worlds.push(parent < 0 ? world : world.premultiply(worlds[parent]));
  });
  return worlds;
}
