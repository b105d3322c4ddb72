// The node that carries a character's root motion.
import { unusedName } from "../core/names.js";
import { core } from "../core/native.js";
import { skeletonOf } from "../core/scene.js";
import { pelvisOf, ROOT_NAME, withParent, withRootMotion } from "../tools/edits.js";
import { readAccessors } from "./accessors.js";
import { type Container, ContainerBuilder } from "./container.js";
import { nodeTree } from "./node-tree.js";
import type { GltfCharacter } from "./read-character.js";
import type { NodeAnimation } from "./write-character.js";

/** The topmost bone above the pelvis, as engines want it. */
function rootAbove({ json }: Container, pelvis: number): number | undefined {
  const { nodes, parents } = nodeTree(json);
  const above: number[] = [];
  for (let node = parents[pelvis]; node >= 0; node = parents[node]) above.push(node);
  return (
    above.findLast((node) => json.skins?.some(({ joints }) => joints.includes(node))) ??
    above.find((node) => ROOT_NAME.test(nodes[node].name ?? ""))
  );
}

/** With a bone that changes nothing above the pelvis, as its last node. */
async function withRootBone(
  { container, boneNodes, restMatrices }: GltfCharacter,
  pelvis: number,
): Promise<Container> {
  const builder = new ContainerBuilder(container);
  const { nodes = [], scenes = [], skins = [] } = builder.json;
  const root = nodes.length;
  for (const list of [
    ...nodes.map(({ children }) => children),
    ...scenes.map((scene) => scene.nodes),
  ])
    if (list?.includes(pelvis)) list[list.indexOf(pelvis)] = root;
  nodes.push({ name: unusedName("root", nodes), children: [pelvis] });

  const own = skins.filter(({ joints }) => joints.includes(pelvis));
  const valuesOf = await readAccessors(
    container,
    own.flatMap((skin) => skin.inverseBindMatrices ?? []),
  );
  const bone = boneNodes.indexOf(pelvis);
  for (const skin of own) {
    const at = skin.joints.indexOf(pelvis) * 16;
    if (skin.skeleton === pelvis) skin.skeleton = root;
    const count = skin.joints.push(root) - 1;
    if (skin.inverseBindMatrices === undefined) continue;
    const inverses = Array.from(valuesOf(skin.inverseBindMatrices)).slice(0, count * 16);
    // The root's is the pelvis's rest times the pelvis's own.
    const pair = Float64Array.of(
      ...restMatrices.slice(bone * 16, bone * 16 + 16),
      ...inverses.slice(at, at + 16),
    );
    const { worlds } = core.api.restMatrices(
      skeletonOf({ boneNames: ["", ""], boneParents: Int32Array.of(-1, 0), restMatrices: pair }),
    );
    skin.inverseBindMatrices = builder.addAccessor(
      Float32Array.from([...inverses, ...worlds.slice(16)]),
      "MAT4",
    );
  }
  return builder.finish();
}

/** The animation with its travel and turn on the character's root bone, which is added if there is none. */
export async function onRootBone(
  given: GltfCharacter,
  animation: NodeAnimation,
): Promise<[GltfCharacter, NodeAnimation]> {
  let { clip, nodes } = animation;
  const pelvis = pelvisOf(clip);
  const found = rootAbove(given.container, nodes[pelvis]);
  const container =
    found === undefined ? await withRootBone(given, nodes[pelvis]) : given.container;
  const root = found ?? container.json.nodes!.length - 1;
  if (!nodes.includes(root)) {
    clip = withParent(clip, pelvis, container.json.nodes![root].name ?? "root");
    nodes = nodes.toSpliced(pelvis, 0, root);
  }
  clip = withRootMotion(clip, { root: nodes.indexOf(root) });
  return [
    { ...given, container },
    { ...animation, clip, nodes },
  ];
}
