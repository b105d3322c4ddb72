// What the copies of a character share in wasm: its nodes, and the clips prepared for them.
import { MarrowError, type Warning } from "../core/error.js";
import { targetWithRoles } from "../core/given-roles.js";
import { addressOf, Handle } from "../core/handle.js";
import { FOOT_DOWN } from "../core/markers.js";
import type { Marker, RetargetTarget } from "../core/model.js";
import type { TrackSource } from "../core/raw-types.js";
import type { PlayApi, RawNodes } from "./native.js";

/** A handle that is freed when its last user lets go, or else when it is collected. */
abstract class Shared extends Handle {
  users = 0;

  release(): void {
    if (--this.users === 0) this.dispose();
  }
}

/** A clip whose tracks have found their nodes. */
export interface BoundClip {
  source: TrackSource;
  duration: number;
  /** Its keys are differences from some pose, for an additive layer. */
  holdsDifferences: boolean;
  markers: Marker[];
  warnings: Warning[];
  /** It suits only the copy that bound it. */
  isOwn?: boolean;
}

let lastClipId = 0;

export class PreparedClip<C> extends Shared {
  readonly id: number;
  readonly facts: Omit<BoundClip, "source">;

  /** `signature` tells whether `clip` has been edited since. */
  constructor(
    armature: Armature,
    readonly clip: C,
    { source, ...facts }: BoundClip,
    readonly signature: unknown[],
  ) {
    const id = ++lastClipId;
    const cues = facts.markers.flatMap(({ name, time }) => [time, FOOT_DOWN.indexOf(name)]);
    super(
      armature.api,
      armature.api.createClip(addressOf(armature), source, { ...facts, id, cues }),
    );
    this.id = id;
    this.facts = facts;
  }
}

/** A character's bones, for finding their roles, and the node that each is. */
export interface RoleSource {
  target: RetargetTarget;
  nodeOfBone: number[];
}

const armatures = new Map<string, WeakRef<Armature>>();
const forgetKey = /* @__PURE__ */ new FinalizationRegistry<string>((key) => {
  if (!armatures.get(key)?.deref()) armatures.delete(key);
});

const ids = /* @__PURE__ */ new WeakMap<object, number>();
let lastId = 0;

/** A number that stands for an object in an armature's key. */
export function idOf(object: object): number {
  if (!ids.has(object)) ids.set(object, ++lastId);
  return ids.get(object)!;
}

function keyOf(nodes: RawNodes, identity: string): string {
  const { jointNames, parents, offsets, restRotations, restScales, restWeights } = nodes;
  // As text of their own bits, which is quicker to make than their digits.
  const numbers = [parents, offsets, restRotations, restScales, restWeights].map((values) => {
    const units = new Uint16Array(Float32Array.from(values ?? []).buffer);
    return String.fromCharCode.apply(null, units as unknown as number[]);
  });
  return [identity, JSON.stringify(jointNames), ...numbers].join("|");
}

export class Armature extends Shared {
  readonly clips = new WeakMap<object, PreparedClip<unknown>>();
  #roles: Map<string, number> | MarrowError | undefined;

  private constructor(
    readonly api: PlayApi,
    nodes: RawNodes,
  ) {
    super(api, api.createArmature(nodes));
  }

  /** The one that has these nodes and this `identity`, which says what else binding depends on. */
  static take(api: PlayApi, nodes: RawNodes, identity: string): Armature {
    const key = keyOf(nodes, identity);
    let armature = armatures.get(key)?.deref();
    if (!armature?.users) {
      armature = new Armature(api, nodes);
      armatures.set(key, new WeakRef(armature));
      forgetKey.register(armature, key);
    }
    armature.users++;
    return armature;
  }

  /** Each role's node, or why there are none. They are detected on the first call. */
  roles(source: () => RoleSource): Map<string, number> | MarrowError {
    try {
      return (this.#roles ??= this.#detect(source()));
    } catch (error) {
      if (!(error instanceof MarrowError) || !["not-humanoid", "bad-rig"].includes(error.code))
        throw error;
      return (this.#roles = error);
    }
  }

  #detect({ target, nodeOfBone }: RoleSource): Map<string, number> {
    const names = this.api.roleNames();
    const { roleBones, spine, neck } = this.api.findAnatomy(
      addressOf(this),
      targetWithRoles(target, names),
      nodeOfBone,
    );
    const roles = new Map(names.map((role, i) => [role, nodeOfBone[roleBones[i]] ?? -1]));
    return roles
      .set("spine", spine[0] ?? -1)
      .set("chest", spine.at(-1) ?? -1)
      .set("neck", neck[0] ?? roles.get("head"));
  }
}
