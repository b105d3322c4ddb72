// three.js's nodes and clips, as an armature's.
import { type AnimationClip, type Mesh, type Object3D, Quaternion } from "three";

import { checkedClip, checkedMorphTracks, clipOf } from "../core/checked.js";
import { checkedMarkers } from "../core/markers.js";
import type { Clip } from "../core/model.js";
import { CHANNEL, type RawTrack } from "../core/raw-types.js";
import { type Armature, type BoundClip, idOf, type RoleSource } from "../play/armature.js";
import { checksum, markerFacts, signatureOf } from "../play/clip-library.js";
import { engineOn } from "../play/engine.js";
import type { Adapter } from "../play/host.js";
import type { RawNodes } from "../play/native.js";
import { animationClipOf, morphTracksOn } from "./clip-to-three.js";
import { fitClip, type Playable } from "./fit-clip.js";
import { indexOfEach } from "./hierarchy.js";
import {
  ignoredWarnings,
  isAnimationClip,
  nodeTracks,
  type NodeTracks,
  rawTracks,
} from "./keyframes.js";
import { onCore } from "./native.js";
import { NodeNames } from "./node-names.js";
import { type NormalisedBone, normalisedBones } from "./normalised-bones.js";
import { type Property, weightTracks } from "./properties.js";
import { skeletonOfNodes } from "./skeleton.js";
import { bareTargetOf } from "./target.js";
import { faceTracks } from "./vrm.js";

const UUID = /^[\da-f]{8}-[\da-f]{4}-/i;
const ONLY_TRANSFORMS = "only position, quaternion and scale tracks are used, not";

export interface BoundToNodes extends BoundClip {
  properties: Property[];
}

/** So that copies which differ by rounding alone are seen to be alike. Adding zero drops a zero's sign. */
const rounded = (value: number): number => Math.round(value * 1e6) / 1e6 + 0;

/** What is left of a rotation without its turn about +Y. */
function tiltOf({ x, y, z, w }: Quaternion): Quaternion {
  const tilt = new Quaternion(0, -y, 0, w).normalize().multiply(new Quaternion(x, y, z, w));
  return tilt.fromArray(tilt.toArray().map(rounded));
}

export class NodeAdapter implements Adapter<Playable, Object3D> {
  readonly engine = engineOn(onCore.api);
  readonly nodes: RawNodes;
  readonly identity: string;
  readonly index: Map<unknown, number>;
  /** Runs something while the nodes stand as they did at first. */
  atRest = <T>(run: () => T): T => run();

  #names: NodeNames | undefined;
  #normalised: NormalisedBone[] | undefined;

  /**
   * Clips bind to any of `all`, and drive those that are `posed`. The first of both is the root. A
   * player's armature leaves out where that is, which way it faces and its size, which copies differ
   * in. A crowd's leaves out only its place, and has no weights.
   */
  constructor(
    private readonly all: Object3D[],
    readonly posed: Object3D[],
    private readonly kind: "player" | "crowd",
  ) {
    const [root] = posed;
    const skeleton = skeletonOfNodes(posed);
    skeleton.offsets.fill(0, 0, 3);
    // Bones from elsewhere are those of a detached mesh, which moves them with it.
    skeleton.parents.forEach(
      (parent, i) => (skeleton.parents[i] = i > 0 ? Math.max(parent, 0) : -1),
    );
    if (kind === "player") {
      const size = Math.abs(skeleton.restScales[1]) || 1;
      tiltOf(new Quaternion().fromArray(skeleton.restRotations)).toArray(skeleton.restRotations);
      for (let i = 0; i < 3; i++)
        skeleton.restScales[i] = rounded(skeleton.restScales[i] / size) || 1;
      skeleton.jointNames[0] = "";
    }
    this.index = indexOfEach(posed);
    // Measured only for the first copy, which makes the armature.
    this.nodes = Object.defineProperty(skeleton, "normalised", { get: () => this.#standIns() });
    const shapes = all.flatMap((node) => ("geometry" in node ? idOf((node as Mesh).geometry) : []));
    this.identity = [kind, root.type, ...shapes].join();
  }

  get names(): NodeNames {
    return (this.#names ??= new NodeNames(this.all));
  }

  unit(): number {
    return this.kind === "player" ? Math.abs(this.posed[0].scale.y) : 1;
  }

  nodeOf(bone: Object3D | string): number {
    const node = typeof bone === "string" ? this.names.first(bone) : bone;
    const normalised = this.#standIns().find(({ standInNode }) => standInNode === node);
    return normalised?.bone ?? this.index.get(node) ?? -1;
  }

  roleSource(): RoleSource {
    const { nodes, target } = this.atRest(() => bareTargetOf(this.posed[0]));
    return { target, nodeOfBone: nodes.map((node) => this.index.get(node) ?? -1) };
  }

  signature(clip: Playable): unknown[] {
    if (!isAnimationClip(clip)) return signatureOf(clipOf(clip));
    const { tracks, duration, blendMode, userData } = clip;
    const parts: unknown[] = [duration, blendMode, ...markerFacts(userData?.markers)];
    let [sum, lastTimes] = [0, [] as ArrayLike<number>];
    for (const track of tracks) {
      const { name, times, values } = track;
      parts.push(name, track.getInterpolation());
      // Tracks mostly share their times.
      sum = sum * 0.999 + checksum(values) + (times === lastTimes ? 0 : checksum(times));
      lastTimes = times;
    }
    parts.push(sum);
    return parts;
  }

  bind(clip: Playable, armature: Armature): BoundToNodes {
    return isAnimationClip(clip)
      ? this.#bindTracks(clip, armature)
      : this.#bindFrames(clipOf(clip), armature);
  }

  #standIns(): NormalisedBone[] {
    return (this.#normalised ??= this.atRest(() => normalisedBones(this.posed[0], this.index)));
  }

  #bindTracks(clip: AnimationClip, armature: Armature): BoundToNodes {
    const { transforms, properties, warnings, ...facts } = nodeTracks(clip, this.names);
    const isPlayer = this.kind === "player";
    const weights = properties.map((each) =>
      isPlayer ? weightTracks(each, this.index.get(each.node)!, armature) : [],
    );
    const ignored = properties.filter((_, i) => weights[i].length === 0);
    return {
      ...facts,
      source: {
        tracks: [
          ...this.#onRawBones(transforms),
          ...weights.flat().flatMap(({ tracks }) => tracks),
        ],
      },
      properties: weights.flat().map(({ property }) => property),
      markers: checkedMarkers(clip.userData?.markers, facts.duration),
      warnings: [
        ...warnings,
        ...ignoredWarnings(
          ignored.map(({ track }) => track.name),
          isPlayer ? "the character has no property for" : ONLY_TRANSFORMS,
        ),
      ],
      isOwn: clip.tracks.some(
        ({ name }) =>
          UUID.test(name) || (name.startsWith(`${this.posed[0].name}.`) && name[0] !== "."),
      ),
    };
  }

  /** A track of a normalised bone goes to the raw one, unless that has its own. */
  #onRawBones(transforms: NodeTracks["transforms"]): RawTrack[] {
    const standIns = this.#standIns();
    if (standIns.length === 0) return rawTracks(transforms, this.index);
    const placeOf = (node: Object3D): number =>
      standIns.findIndex((each) => each.standInNode === node);
    const own = rawTracks(
      transforms.filter(({ node }) => placeOf(node) < 0),
      this.index,
    );
    const moved = transforms.flatMap(({ node, keys }) => {
      const normalised = placeOf(node);
      const { bone, isHips } = standIns[normalised] ?? {};
      const isCopied =
        keys.channel === CHANNEL.rotation || (isHips && keys.channel === CHANNEL.translation);
      const isDriven = own.some((track) => track.node === bone && track.channel === keys.channel);
      return normalised >= 0 && isCopied && !isDriven ? { ...keys, node: bone, normalised } : [];
    });
    return [...own, ...moved];
  }

  #bindFrames(given: Clip, armature: Armature): BoundToNodes {
    const [root] = this.posed;
    const { clip, driven, warnings } = this.atRest(() => fitClip(given, this.all));
    const morphs = checkedMorphTracks(clip).map(({ name }) => name);
    const isPlayer = this.kind === "player";
    const faces = isPlayer
      ? [...morphTracksOn(clip, root), ...faceTracks(clip, root, undefined)]
      : [];
    const bound = this.#bindTracks(animationClipOf(clip, "", faces), armature);
    const why = isPlayer ? "the character has no morph for" : ONLY_TRANSFORMS;
    return {
      ...bound,
      source: {
        ...bound.source,
        clip: checkedClip(clip),
        nodeOfJoint: driven.map((node) => this.index.get(node) ?? -1),
        nodeScales: this.nodes.restScales,
      },
      warnings: [...warnings, ...ignoredWarnings(faces.length > 0 ? [] : morphs, why)],
      isOwn: false,
    };
  }
}
