// One small, sound call of each public function, constructor ("Rig") and method ("Rig.pose").
// Each is a function that makes its arguments afresh. An array of zeros is an output.
import * as marrow from "marrow-motion";
import * as bodies from "marrow-motion/body";
import * as gltf from "marrow-motion/gltf";
import * as grad from "marrow-motion/grad";
import * as ik from "marrow-motion/ik";
import * as io from "marrow-motion/io";
import * as play from "marrow-motion/play";
import * as render from "marrow-motion/render";
import * as three from "marrow-motion/three";
import * as tools from "marrow-motion/tools";
import { Color, Matrix4, PerspectiveCamera } from "three";

import { landmarksOf, personAt } from "../../examples/performer.js";
import { generatedSmplx } from "./generated-body.mjs";
import { generatedCharacter, packGlb } from "./generated-character.mjs";
import { LIMB_POINTS, nested } from "./keypoints.mjs";
import * as newt from "./made-up-pack.mjs";

export const ENTRIES = { marrow, io, play, tools, three, gltf, render, bodies, grad, ik };
await Promise.all(Object.values(ENTRIES).map((entry) => entry.init?.()));

const out = (length) => new Float32Array(length);
const clip = marrow.sliceClip(marrow.readBvh(tools.sampleWalkBvh()), 0, 3);
const bvh = tools.writeBvh(clip);
const { take } = marrow.clipToTake(clip);
const takeFile = marrow.writeTake(take);

/** The mannequin's bones with a few of its vertices. */
export function tinyCharacter() {
  const { mesh, ...body } = tools.mannequin();
  const count = 12;
  const stride = Math.floor(mesh.positions.length / 3 / count);
  const few = (values, width) =>
    values
      .slice(0, count * width)
      .map((_, at) => values[Math.floor(at / width) * stride * width + (at % width)]);
  const { positions, normals, influences, skinIndices, skinWeights } = mesh;
  return {
    ...body,
    mesh: {
      positions: few(positions, 3),
      normals: few(normals, 3),
      faces: new Uint32Array(count).map((_, at) => at),
      influences,
      skinIndices: few(skinIndices, influences),
      skinWeights: few(skinWeights, influences),
    },
    parts: [
      { name: "body", firstVertex: 0, vertexCount: count, firstFace: 0, faceCount: count / 3 },
    ],
  };
}

const character = tinyCharacter();
const { mesh, boneNames, boneParents, restMatrices } = character;
const target = { boneNames, boneParents, restMatrices, soleHeight: 0, boneMap: { hips: 0 } };
const rig = new marrow.Rig(character);
const bones = rig.pose(take, 1);
const framing = {
  width: 16,
  height: 12,
  fMm: 35,
  azimuthDeg: 9,
  elevationDeg: 5,
  margin: 0.1,
  minDepth: 0.3,
};
const camera = marrow.fitCamera(rig, take, framing);
const placement = { scale: 1, yawDeg: 5, offsetX: 1, offsetY: 0, offsetZ: 0 };
const box = { min: [0, 0, 0], max: [1, 1, 1] };
const sceneBox = { x: 0, z: 1, rot: 0, sx: 1, sy: 1, sz: 1 };
const source = {
  units: "cm",
  upAxis: "+Y",
  facing: "+Z",
  floorHeight: 0,
  fps: 30,
  boneMap: { hips: 0 },
};
const conversion = { ...source, cleanup: "video" };
const retargeted = marrow.retarget(clip, target);
const array = { data: Float32Array.of(1, 2, 3, 4), shape: [2, 2], dtype: "float32" };
const { parents, offsets } = marrow.cskel27();
const rotations = take.rotMats.slice(0, 243);

const CORE = {
  analyseClip: () => [clip, source],
  analyseTarget: () => [target],
  boxContact: () => [mesh.positions, box],
  cameraFromRecord: () => [marrow.cameraToRecord(camera)],
  cameraToRecord: () => [camera],
  clipToTake: () => [clip, conversion],
  convertRotations: () => [rotations, "matrix", "quaternion", out(108)],
  correctClip: () => [clip, source],
  cskel27: () => [],
  fitCamera: () => [rig, take, { ...framing, sceneBox, placement }],
  fitCameraToPoints: () => [mesh.positions, framing],
  forwardKinematics: () => [
    { parents, offsets },
    rotations,
    {
      rootPositions: [1, 2, 3],
      boneScale: out(27).fill(1),
      out: out(81),
      globalRotationsOut: out(243),
    },
  ],
  jointPositions: () => [clip],
  listNpz: () => [takeFile],
  parseBox: () => [box],
  parsePlacement: () => [placement],
  parseSceneBox: () => [sceneBox],
  placeTake: () => [take, placement],
  projectPoints: () => [mesh.positions, camera, out(36)],
  readBvh: () => [bvh, { repair: true, positionRule: "replace" }],
  readNpy: () => [marrow.writeNpy(array)],
  readNpz: () => [marrow.writeNpz({ array })],
  readTake: () => [takeFile],
  retarget: () => [clip, target, conversion],
  retimeClip: () => [clip, 24],
  retimeTake: () => [take, 24],
  sceneBoxRecord: () => [sceneBox],
  sliceClip: () => [clip, 1, 2],
  takeContact: () => [rig, take, box, { anchorFrame: 1 }],
  toGlobalRotations: () => [parents, rotations, out(243)],
  toLocalRotations: () => [parents, rotations, out(243)],
  translateCamera: () => [camera, { x: 1, y: 2, z: 3 }],
  trimClip: () => [clip, { start: 0.03, end: 1 }],
  writeNpy: () => [array],
  writeNpz: () => [{ array }],
  writeTake: () => [{ ...take, boneScale: out(27).fill(1) }],
  Rig: () => [character],
  "Rig.pose": () => [take, 1, { anchorFrame: 0, placement }, out(bones.length)],
  "Rig.skin": () => [bones, out(36), out(36)],
  Skin: () => [mesh, boneNames.length],
  "Skin.apply": () => [bones, out(36), out(36)],
};

const rigFile = tools.writeRigArchive(character);
const TOOLS = {
  compressNpz: () => [takeFile],
  fitCameraToFrames: () => [[mesh.positions, mesh.normals], framing],
  mannequin: () => [],
  measureFeet: () => [
    { clip: retargeted.clip, bones: retargeted.bones, contact: retargeted.contact },
    target,
  ],
  measureTarget: () => [target],
  readMotion: () => [takeFile, { repair: false }],
  readRigArchive: () => [rigFile],
  sampleWalkBvh: () => [],
  resampleClip: () => [clip, 24],
  mirrorClip: () => [clip],
  loopClip: () => [clip],
  clipInPlace: () => [clip],
  withRootMotion: () => [clip, { root: undefined }],
  withRestFrame: () => [clip, 1],
  writeBvh: () => [clip],
  writeRigArchive: () => [character, { model: "a", source: "b" }],
};

const glb = packGlb(generatedCharacter());
const gltfCharacter = await gltf.readCharacter(glb);
const animation = marrow.retarget(clip, gltfCharacter);
const GLTF = {
  clipToGlb: () => [clip, { ...source, name: "walk" }],
  clipToVrma: () => [clip, { ...conversion, name: "walk" }],
  readCharacter: () => [glb, { boneMap: { head: null }, readFile: undefined }],
  retargetForBvh: () => [clip, { ...target, rootScale: 1 }, conversion],
  withMaterials: () => [gltfCharacter],
  writeCharacter: () => [
    gltfCharacter,
    [{ clip: animation.clip, bones: animation.bones, name: "walk" }],
  ],
};

const plainMesh = { positions: mesh.positions, faces: mesh.faces, normals: mesh.normals };
const image = () => ({ width: 4, height: 2, channels: 3, data: new Uint8Array(24) });
const RENDER = {
  drawPoints: () => [
    image(),
    [1, 1, 1, 3, 1, 1],
    { parents: [-1, 0], colours: [1, 2, 3], radius: 1 },
  ],
  decodeImage: () => [render.encodePng(image()), { width: 3, height: 3 }],
  withoutMeshes: () => [character, ["nothing*"]],
  encodePng: () => [image()],
  Renderer: () => [
    character,
    { floor: true, sceneBox, background: [1, 2, 3], near: 0.1, boneMap: { hips: 0 } },
  ],
  "Renderer.pose": () => [bones],
  "Renderer.setStage": () => [
    {
      floor: "#808080",
      sceneBox,
      background: image(),
      light: { azimuthDeg: 1, elevationDeg: 20, colour: [1, 2, 3], intensity: 1, ambient: 1 },
    },
  ],
  "Renderer.setOthers": () => [[new render.Renderer(plainMesh)]],
  "Renderer.setMorphs": () => [new Float32Array(character.morphs?.length ?? 0)],
  "Renderer.markNext": () => [camera],
  "Renderer.draw": () => [camera, "shaded", new Uint8Array(16 * 12 * 3)],
  "Renderer of a mesh": () => [
    { ...plainMesh, colours: new Uint8Array(36), parts: new Uint8Array(12) },
  ],
  "Renderer of a mesh.setPositions": () => [mesh.positions, mesh.normals],
};

const modelFile = marrow.writeNpz(generatedSmplx(60, { directions: 12 }));
const model = new bodies.BodyModel(modelFile);
const bodyMotion = model.bind(clip);
const face = { hands: out(90).fill(0.1), jaw: [0.1, 0, 0], eyes: out(6).fill(0.1) };
const BODIES = {
  bodyFromFiles: () => [{ "SMPLX_NEUTRAL.npz": modelFile }, { skeleton: "smplx", gender: "male" }],
  BodyModel: () => [modelFile],
  "BodyModel.setRelaxedHands": () => [face.hands],
  "BodyModel.setShape": () => [{ betas: [1, 2], restJoints: "model" }],
  "BodyModel.target": () => [],
  "BodyModel.restShape": () => [],
  "BodyModel.bind": () => [tools.readMotion(bvh), { cleanup: "none", ...face }],
  "BodyModel.bindRotations": () => [
    rotations.slice(0, 198),
    [0, 1, 0],
    { global: true, fps: 30, ...face },
  ],
  "BodyModel.pose": () => [bodyMotion, 1, out(180), out(165), out(180)],
  "BodyModel.poseFrames": () => [
    bodyMotion,
    { start: 1, end: 3, out: out(360), jointsOut: out(330) },
  ],
};

const poses = { ...grad.posesFromTake(take), boneScale: out(27).fill(1), personScale: 1 };
const GRAD = {
  posesFromTake: () => [take],
  posesToTake: () => [poses, 30],
  trackerMesh: () => [mesh, { maxFaces: 3 }],
  DifferentiableRig: () => [character, { mesh, vertexIndices: [0, 5] }],
  "DifferentiableRig.forward": () => [
    poses,
    ["vertices", "jointPixels"],
    { camera, anchor: [0, 0], out: { vertices: out(18) } },
  ],
  "DifferentiableRig.backward": () => [
    poses,
    { vertices: out(18).fill(1) },
    { out: { rootPos: out(9), rotations: out(486) } },
  ],
};

const pack = ik.readFlyPack(newt.packFiles());
const { frameCount, points, pointNames } = newt.madeUpRecording({ frameCount: 3 });
const recording = { frameCount, points, pointNames };
const flyFit = ik.fitFly(pack, recording);
const { modelPoints, angles, angleNames, bodyScale, chainScales, chainOffsets } = flyFit;
const flyPoses = {
  pointNames: flyFit.pointNames,
  modelPoints,
  angles,
  angleNames,
  bodyScale,
  chainScales,
  chainOffsets,
};
const overlay = new ik.FlyOverlay(pack);
const arm = {
  jointNames: ["a", "b", "c"],
  parents: Int32Array.of(-1, 0, 1),
  offsets: Float64Array.of(0, 0, 0, 1, 0, 0, 1, 0, 0),
};
const plan = ik.planFromSkeleton(arm);
const keypoints = {
  names: ["a", "b", "c"],
  points: Float64Array.of(0, 0, 0, 1, 0, 0, 1, 1, 0),
  weights: [1, 1, 1],
};
const solving = {
  mode: "adaptive",
  maxIterations: 5,
  damping: 0.01,
  neutralWeight: 0.01,
  positionTolerance: 1e-3,
  angleTolerance: 1e-3,
};
const solved = new ik.Solver(plan).solve(keypoints);
const planPoses = {
  angles: solved.angles,
  rootPositions: solved.rootPositions,
  rootRotations: solved.rootRotations,
};
const flyOptions = {
  legs: pack.legNames,
  chains: pack.chainNames,
  bounds: {},
  markers: {},
  freeBody: true,
  mirrorLengths: true,
};
const landmarks = landmarksOf(personAt(1));
const person = {
  frameCount: 1,
  points: nested([personAt(1)], LIMB_POINTS).flat(2),
  names: LIMB_POINTS,
  weights: Array(12).fill(1),
};
const IK = {
  clipFromKeypoints: () => [
    person,
    { layout: undefined, fps: 30, upAxis: "+Y", onProgress: undefined },
  ],
  LivePose: () => [
    new play.Animator(character),
    { layout: "mediapipe", upAxis: "-Y", mirror: true, smoothing: 1, mask: ["spine"], weight: 1 },
  ],
  "LivePose.update": () => [landmarks.pose, 0.5, landmarks.leftHand, out(63).fill(1)],
  fitFly: () => [
    pack,
    recording,
    { ...flyOptions, ...solving, approximate: [], onProgress: undefined },
  ],
  fitRecording: () => [
    plan,
    {
      frameCount: 1,
      points: keypoints.points,
      pointNames: keypoints.names,
      weights: [1, 1, 1],
      absent: [0, 0, 0],
    },
    solving,
  ],
  fitSkeleton: () => [arm, keypoints, { fps: 30 }],
  fitToClip: () => [plan, planPoses, { fps: 30 }],
  planFly: () => [pack, recording, flyOptions],
  planFromSkeleton: () => [arm],
  planNames: () => [plan],
  planPositions: () => [plan, planPoses],
  readBodyPlan: () => [JSON.stringify(plan)],
  readFlyPack: () => [newt.packFiles(), { model: undefined, skeleton: undefined }],
  readRecording: () => [marrow.writeNpz({ pts3d: { data: keypoints.points, shape: [1, 3, 3] } })],
  writeFit: () => [{ ...flyFit, plan: undefined }, { fps: 100 }],
  writeBodyPlan: () => [plan],
  Solver: () => [
    plan,
    { ...solving, camera: { fx: 9, fy: 9, cx: 0, cy: 0, translation: [0, 0, 5] } },
  ],
  "Solver.solve": () => [{ ...keypoints, imagePoints: [0, 0, 2, 0, 2, 2] }, { warmStart: true }],
  "Solver.reset": () => [planPoses],
  "Solver.alignRoot": () => [keypoints],
  FlyOverlay: () => [pack, { hide: [] }],
  "FlyOverlay.hide": () => [pack.partNames.slice(0, 1)],
  "FlyOverlay.pose": () => [
    flyPoses,
    1,
    out(overlay.vertexCount * 3),
    out(overlay.vertexCount * 3),
  ],
};

const root = three.characterToThree(character);
const threeClip = three.retargetToThree(clip, root);
const playing = { fade: 0.1, loop: "repeat", speed: 1, time: 0 };
const playerCalls = (owner, playable) => ({
  [`${owner}.blend`]: () => [[playable, playable], { at: [0, [1, 1]], fade: 0.1, inertial: true }],
  [`${owner}.mix`]: () => [[playable], { weights: [0.5], repetitions: 2 }],
  [`${owner}.stateMachine`]: () => [
    {
      parameters: { go: 1 },
      states: { a: { clip: playable }, b: { blend: [playable], at: [0], by: "go" } },
      transitions: [{ from: "*", to: "b", when: { go: { above: 0 } }, exitTime: 0.5 }],
    },
    [playable],
  ],
  [`${owner}.on`]: () => ["footstep", () => {}],
  [`${owner}.off`]: () => ["loop", () => {}],
  [`${owner}.groundFeet`]: () => [() => 0, { weight: 0.5, fade: 0.1 }],
  [`${owner}.lookAt`]: () => [[0, 1, 1], { weight: 0.5 }],
  [`${owner}.reach`]: () => ["leftHand", { x: 0, y: 1, z: 1 }, { fade: 0.1 }],
});
const THREE = {
  cameraToThree: () => [camera, new PerspectiveCamera()],
  characterFromThree: () => [root, { rootScale: 1 }],
  characterToThree: () => [character, { material: undefined }],
  clipFromThree: () => [threeClip, root, { fps: 30, worldAxes: true }],
  clipToThree: () => [retargeted.clip, { root, name: "walk" }],
  fitCameraToClip: () => [root, threeClip, framing],
  retargetClips: () => [{ clips: [clip] }, root, { ...conversion, characterBoneMap: { hips: 0 } }],
  retargetToThree: () => [
    clip,
    root,
    { ...conversion, characterBoneMap: { hips: 0 }, name: "walk" },
  ],
  trackCharacter: () => [root],
  AnimatedBounds: () => [three.characterToThree(character)],
  BodyMesh: () => [model, bodyMotion, { material: undefined, loop: true }],
  "BodyMesh.update": () => [0.04],
  "BodyMesh.showFrame": () => [1],
  FlyMesh: () => [overlay, { material: undefined }],
  "FlyMesh.setFrame": () => [flyPoses, 1],
  Player: () => [three.characterToThree(character), { direct: false }],
  "Player.play": () => [retargeted.clip, playing],
  "Player.addLayer": () => [{ mask: [boneNames[1]], additive: true, weight: 0.5 }],
  ...playerCalls("Player", threeClip),
  "Player.forget": () => [threeClip],
  "Player.update": () => [0.04],
  Crowd: () => [root, 2],
  "Crowd.setMatrixAt": () => [1, new Matrix4()],
  "Crowd.getMatrixAt": () => [1, new Matrix4()],
  "Crowd.setColorAt": () => [1, new Color()],
  "Crowd.getBoneMatrixAt": () => [1, boneNames[1], new Matrix4()],
  "Crowd.getColorAt": () => [1, new Color()],
  "Crowd.add": () => [new Matrix4()],
  "Crowd.remove": () => [1],
  "Crowd.prepare": () => [{}],
  "Crowd.forget": () => [threeClip],
  "Crowd.update": () => [0.04, new PerspectiveCamera()],
};

const opening = { fileName: "a", readFile: undefined, boneMap: { head: null } };
const IO = {
  identify: () => [takeFile, { fileName: "a" }],
  inspect: () => [glb, { ...opening, clip: 0 }],
  open: () => [bvh, { ...opening, ...source, repair: true, positionRule: "add" }],
  "open of a glTF": () => [glb, { ...opening, fps: 30 }],
  openCharacter: () => [rigFile, opening],
  clipsForSet: () => [{ clips: [clip] }, "walk.bvh", ["walk"]],
  unzip: () => [takeFile],
  pickClip: () => [{ clips: [clip] }, 0],
  save: () => [{ character, clips: [clip] }, "glb", { cleanup: "none", keepOwnClips: true }],
  "save of a set": () => [
    { character, clips: [{ clip, edits: { rootMotion: true } }] },
    "glb",
    {
      rate: 24,
      mirror: true,
      loop: true,
      inPlace: true,
      compress: true,
      tolerance: 2,
      mesh: false,
      replaceClips: true,
    },
  ],
  "save of a BVH file": () => [{ character: target, clips: [retargeted.clip] }, "bvh"],
  "save of AMASS": () => [{ clips: [clip] }, "amass", { body: model }],
  "open of keypoints": () => [
    JSON.stringify([landmarks.pose]),
    { layout: "mediapipe", onProgress: undefined },
  ],
  saveWithReport: () => [{ character }, "npz", { fileName: "a" }],
};

const smile = {
  part: 0,
  name: "smile",
  restWeight: 0.5,
  vertices: Uint32Array.of(1),
  offsets: Float32Array.of(0, 1, 0),
};
const smiling = {
  ...retargeted.clip,
  morphTracks: [{ name: "smile", weights: Float64Array.of(0, 0.5, 1) }],
};
const PLAY = {
  Animator: () => [{ ...character, morphs: [smile] }],
  "Animator.play": () => [smiling, playing],
  "Animator.addLayer": () => [{ mask: [boneNames[1]], additive: true, weight: 0.5 }],
  ...playerCalls("Animator", smiling),
  "Animator.forget": () => [smiling],
  "Animator.update": () => [0.04],
  "Animator.getPlacement": () => [new Float64Array(16)],
  "Animator.setPlacement": () => [new Matrix4().elements],
  "Animator.pose": () => [{ rotations: out(boneNames.length * 4) }],
  "Animator.worldMatrices": () => [out(bones.length)],
  "Animator.skinningMatrices": () => [out(bones.length)],
  "Animator.vertices": () => [out(36), out(36)],
};

export const CALLS = {
  marrow: CORE,
  io: IO,
  play: PLAY,
  tools: TOOLS,
  three: THREE,
  gltf: GLTF,
  render: RENDER,
  bodies: BODIES,
  grad: GRAD,
  ik: IK,
};
