import type { Mesh, Object3D, SkinnedMesh } from "three";

export function isSkinned(mesh: Mesh): mesh is SkinnedMesh {
  return (
    "isSkinnedMesh" in mesh &&
    mesh.geometry.hasAttribute("skinIndex") &&
    mesh.geometry.hasAttribute("skinWeight")
  );
}

export function isDrawn(object: Object3D): object is Mesh {
  const mesh = object as Mesh;
  return mesh.isMesh && mesh.layers.isEnabled(0) && mesh.geometry.hasAttribute("position");
}

/** What a camera on layer 0 would draw. The root's own visibility does not count. */
export function drawnMeshes(root: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  for (const child of root.children) {
    child.traverseVisible((object) => {
      if (isDrawn(object)) meshes.push(object);
    });
  }
  return meshes;
}

/** By index. A morph target with no name has its index for one. */
export function morphNamesOf({
  morphTargetDictionary = {},
  morphTargetInfluences = [],
}: Mesh): string[] {
  const names = morphTargetInfluences.map((_, index) => String(index));
  for (const [name, index] of Object.entries(morphTargetDictionary)) names[index] = name;
  return names;
}
