import type { GLTF } from "@gltf-transform/core";

import { rigidSkin, type SceneMesh, TRIANGLES } from "../core/scene.js";
import { readAccessors, type Values } from "./accessors.js";
import { checkMeshSizes, vertexGroups } from "./claimed-size.js";
import type { DecodedPrimitive, DracoRange } from "./draco.js";
import { itemAt, malformed } from "./malformed.js";
import { nameOf, withDescendants } from "./node-tree.js";
import { materialIndexOf, uvMappingOf } from "./read-materials.js";
import { holderOf, morphNamesOf, type Scene } from "./scene.js";

type Attribute = (name: string) => ArrayLike<number> | undefined;
type Group = GLTF.IMeshPrimitive[];

const USED_ATTRIBUTES = /^(POSITION|NORMAL|JOINTS_\d+|WEIGHTS_\d+)$/;
const SURFACE_ATTRIBUTES = /^(TEXCOORD_\d+|COLOR_0)$/;

const dracoRangeOf = ({ extensions }: GLTF.IMeshPrimitive): DracoRange | undefined =>
  extensions?.KHR_draco_mesh_compression as DracoRange | undefined;

/** The body's meshes in the scene that a viewer shows: those with a skin or below a bone, so not a stand or a floor. */
export function meshNodesOf({ container: { json }, tree, joints }: Scene): number[] {
  const carried = withDescendants(tree, joints);
  const all = tree.order.filter(
    (node) =>
      tree.nodes[node].mesh !== undefined &&
      (carried.has(node) || tree.nodes[node].skin !== undefined),
  );
  const inScene = withDescendants(tree, json.scenes?.[json.scene ?? 0]?.nodes ?? []);
  const shown = all.filter((node) => inScene.has(node));
  const nodes = shown.length > 0 ? shown : all;
  checkMeshSizes(
    json,
    nodes.map((node) => tree.nodes[node]),
  );
  return nodes.filter(
    (node) => vertexGroups(itemAt(json.meshes, tree.nodes[node].mesh, "meshes")).length > 0,
  );
}

function accessorsOf(primitive: GLTF.IMeshPrimitive, withSurface: boolean): number[] {
  const packed = dracoRangeOf(primitive)?.attributes;
  const own = Object.entries(primitive.attributes).filter(
    ([name]) =>
      (USED_ATTRIBUTES.test(name) || (withSurface && SURFACE_ATTRIBUTES.test(name))) &&
      packed?.[name] === undefined,
  );
  const morphs = (primitive.targets ?? []).map(({ POSITION }) => POSITION);
  return [
    ...own.map(([, accessor]) => accessor),
    packed ? undefined : primitive.indices,
    ...morphs,
  ].filter((index) => index !== undefined);
}

/** Joins the sets of four that glTF stores influences in. */
function influencesOf(attribute: Attribute, name: "JOINTS" | "WEIGHTS"): ArrayLike<number> {
  const sets: ArrayLike<number>[] = [];
  for (let set; (set = attribute(`${name}_${sets.length}`));) sets.push(set);
  if (sets.length === 1) return sets[0];
  return new Float32Array(sets[0].length * sets.length).map((_, at) => {
    const four = at >> 2;
    return sets[four % sets.length][Math.floor(four / sets.length) * 4 + (at & 3)];
  });
}

class MeshReader {
  constructor(
    private readonly scene: Scene,
    private readonly bones: Map<number, number>,
    private readonly valuesOf: Values,
    private readonly withSurface: boolean,
  ) {}

  read(node: number, group: Group, decoded: DecodedPrimitive | undefined): SceneMesh {
    const { scene, valuesOf } = this;
    const own = scene.tree.nodes[node];
    const { json } = scene.container;
    const mesh = json.meshes![own.mesh!];
    const [{ attributes, targets = [] }] = group;
    const optional = (accessor: number | undefined): ArrayLike<number> | undefined =>
      accessor === undefined ? undefined : valuesOf(accessor);
    const attribute: Attribute = (name) =>
      decoded?.attributes.get(name) ?? optional(attributes[name]);
    const positions = attribute("POSITION")!;
    return {
      name: nameOf(own, node),
      positions,
      normals: attribute("NORMAL"),
      faceRuns: (decoded ? [group[0]] : group).map((primitive) => ({
        mode: decoded ? TRIANGLES : (primitive.mode ?? TRIANGLES),
        indices: decoded?.indices ?? optional(primitive.indices),
        material: this.withSurface ? materialIndexOf(json, primitive) : undefined,
      })),
      ...(this.withSurface && this.#surfaceOf(node, group[0], attribute, positions.length)),
      morphs: morphNamesOf(mesh).map((name, index) => ({
        name,
        restWeight: Number((own.weights ?? mesh.weights)?.[index] ?? 0),
        offsets: optional(targets[index]?.POSITION),
      })),
      ...this.#skinOf(node, attribute, positions.length / 3),
    };
  }

  #surfaceOf(
    node: number,
    primitive: GLTF.IMeshPrimitive,
    attribute: Attribute,
    xyzLength: number,
  ): Partial<SceneMesh> {
    const { set, uvTransform } = uvMappingOf(this.scene.container.json, primitive);
    const colours = attribute("COLOR_0");
    const hasAlpha = colours !== undefined && colours.length > xyzLength;
    return {
      uvs: attribute(`TEXCOORD_${set}`),
      uvTransform,
      colours: hasAlpha ? Float32Array.from(colours).filter((_, at) => at % 4 < 3) : colours,
      ownNode: this.bones.get(node),
    };
  }

  #skinOf(node: number, attribute: Attribute, vertices: number): ReturnType<typeof rigidSkin> {
    const { tree, skins } = this.scene;
    const { skin, mesh } = tree.nodes[node];
    if (skin === undefined || !attribute("JOINTS_0") || !attribute("WEIGHTS_0")) {
      const { bone, matrix } = holderOf(tree, this.bones, node);
      return rigidSkin(vertices, bone, matrix);
    }
    const { joints, bindInverses } = itemAt(skins, skin, "skins");
    const [skinIndices, skinWeights] = [
      influencesOf(attribute, "JOINTS"),
      influencesOf(attribute, "WEIGHTS"),
    ];
    const influences = vertices > 0 ? skinWeights.length / vertices : 4;
    if (influences % 4 !== 0 || influences === 0 || skinIndices.length !== skinWeights.length) {
      malformed(`the weights of meshes[${mesh}] do not match its vertices.`);
    }
    const nodes = joints.map((joint) => this.bones.get(joint)!);
    return { influences, skinIndices, skinWeights, nodes, bindInverses };
  }
}

/** The meshes of `nodes`, each as one part, on the bones that `boneNodes` lists. `withSurface` adds what drawing them takes. */
export async function readMeshes(
  scene: Scene,
  nodes: number[],
  boneNodes: number[],
  withSurface = false,
): Promise<SceneMesh[]> {
  const { container, tree } = scene;
  const groups = nodes.map((node) => vertexGroups(container.json.meshes![tree.nodes[node].mesh!]));
  const primitives = groups.flat(2);
  const bones = new Map(boneNodes.map((node, bone) => [node, bone]));
  const reader = new MeshReader(
    scene,
    bones,
    await readAccessors(
      container,
      primitives.flatMap((primitive) => accessorsOf(primitive, withSurface)),
    ),
    withSurface,
  );
  const decode =
    primitives.some(dracoRangeOf) && (await (await import("./draco.js")).dracoReader(container));
  const meshes: SceneMesh[] = [];
  for (const [at, node] of nodes.entries()) {
    for (const group of groups[at]) {
      const range = dracoRangeOf(group[0]);
      const decoded = range && decode ? await decode(group[0], range) : undefined;
      meshes.push({ ...reader.read(node, group, decoded), continuesPart: group !== groups[at][0] });
    }
  }
  return meshes;
}
