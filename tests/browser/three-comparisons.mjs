// Runs in the page: each example, beside the same scene made with three.js alone.
import { MToonMaterial } from "@pixiv/three-vrm";
import { sliceClip } from "marrow-motion";
import { clipToThree, Crowd } from "marrow-motion/three";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

import * as clips from "../../examples/clips.js";
import * as crowd from "../../examples/crowd.js";
import * as picking from "../../examples/picking.js";
import * as player from "../../examples/player.js";
import { createStage } from "../../examples/stage.js";

const meshOf = (root) => root.getObjectByProperty("isSkinnedMesh", true);

function boneDistance(a, b, shift = new THREE.Vector3()) {
  const places = (root) =>
    meshOf(root).skeleton.bones.map((bone) => bone.getWorldPosition(new THREE.Vector3()));
  const others = places(b);
  return Math.max(...places(a).map((place, i) => place.add(shift).distanceTo(others[i])));
}

function posed(character, clip, time) {
  const mixer = new THREE.AnimationMixer(character);
  mixer.clipAction(clip).play();
  mixer.update(time);
  character.updateMatrixWorld(true);
  return character;
}

function drawsOf({ renderer, camera }, object) {
  renderer.render(object, camera);
  return renderer.info.render.calls;
}

/** A crowd at these places, and the same characters one by one. */
function crowdAndTwins({ scene, walk }, character, places, tint = new THREE.Color()) {
  const made = new Crowd(character, 0);
  // A member is culled by how far its clip can take it.
  const step = sliceClip(walk, 0, 15);
  const peer = new THREE.Group();
  places.forEach(([x, z], i) => {
    const twin = posed(clone(character), clipToThree(step), 0.1 + i * 0.13);
    twin.position.set(x, 0, z);
    meshOf(twin).frustumCulled = false;
    peer.add(twin);
    made.add(new THREE.Matrix4().setPosition(twin.position)).play(step, { time: 0.1 + i * 0.13 });
    made.setColorAt(i, tint);
  });
  made.update(0);
  scene.add(made.object);
  return { crowd: made, own: made.object, peer };
}

/** Each returns Marrow's object and three.js's, with whatever it measured. */
const SCENES = {
  player(stage) {
    const { update, character, wave, nod } = player.start(stage);
    const peer = stage.newCharacter();
    const mixer = new THREE.AnimationMixer(peer);
    const [walk, arm, head] = [clipToThree(stage.walk), wave.clone(), nod.clone()];
    for (const track of [...arm.tracks, ...head.tracks]) track.name = track.name.replace(":", "");
    walk.tracks = walk.tracks.filter(
      ({ name }) => !arm.tracks.some((track) => track.name === name),
    );
    mixer.clipAction(walk).play();
    for (const clip of [arm, THREE.AnimationUtils.makeClipAdditive(head)]) {
      mixer.clipAction(clip).setLoop(THREE.LoopPingPong, Infinity).play();
    }
    for (let step = 0; step < 17; step++) {
      update(0.11);
      mixer.update(0.11);
    }
    // Root motion starts with the hips over the root.
    const [x, , z] = walk.tracks.at(-1).values;
    peer.position.set(-x, 0, -z).multiply(peer.scale);
    return { own: character, peer, boneMetres: boneDistance(character, peer) };
  },

  clips(stage) {
    const { update, left, right } = clips.start(stage);
    update(2.345);
    const boneMetres = boneDistance(left, right, right.position.clone().sub(left.position));
    const peer = clone(left);
    peer.position.copy(right.position);
    return { own: right, peer, boneMetres };
  },

  crowd(stage) {
    const example = crowd.start(stage, 12);
    example.update(0.4);
    const { members, object } = example.crowd;
    const walk = clipToThree(stage.walk);
    const peer = new THREE.Group();
    members.forEach((member, i) => {
      const character = posed(stage.newCharacter(), walk, member.time);
      const hips = meshOf(character).skeleton.bones[0].getWorldPosition(new THREE.Vector3());
      character.position.set(-hips.x, 0, -hips.z);
      const holder = new THREE.Group().add(character);
      holder.applyMatrix4(example.crowd.getMatrixAt(i));
      const tint = new THREE.Color();
      example.crowd.getColorAt(i, tint);
      meshOf(character).material = meshOf(character).material.clone();
      meshOf(character).material.color.multiply(tint);
      peer.add(holder);
    });
    return { own: object, peer, draws: drawsOf(stage, object) };
  },

  materials(stage) {
    const { scene, look, newCharacter } = stage;
    const lamp = new THREE.PointLight(0xffd090, 25);
    lamp.position.set(-1, 3, 3);
    lamp.castShadow = true;
    scene.add(lamp);
    look([0, 3, 8], [0, 0.6, 0.5]);
    const [own, peer] = [new THREE.Group(), new THREE.Group()];
    ["Phong", "Toon", "Normal"].forEach((kind, column) => {
      const character = newCharacter();
      const mesh = meshOf(character);
      mesh.material = new THREE[`Mesh${kind}Material`]();
      mesh.material.color?.set(0x607890);
      mesh.geometry = mesh.geometry.clone();
      mesh.geometry.morphAttributes.position = [mesh.geometry.attributes.normal];
      mesh.geometry.morphTargetsRelative = true;
      mesh.morphTargetInfluences = [0.015 * column];
      const pair = crowdAndTwins(
        stage,
        character,
        [0, 1].map((i) => [column * 2 - 2.4 + i, 0]),
      );
      own.add(pair.own);
      peer.add(pair.peer);
    });
    scene.add(own);
    return { own, peer };
  },

  toon(stage) {
    stage.look([0, 2, 6], [0, 0.9, 0]);
    const toon = (color) => new MToonMaterial({ color, shadeColorFactor: new THREE.Color(0) });
    const [character, tint] = [stage.newCharacter(), new THREE.Color(0.9, 0.3, 0.1)];
    meshOf(character).material = toon(new THREE.Color());
    const pair = crowdAndTwins(
      stage,
      character,
      [
        [-0.6, 0],
        [0.6, 0],
      ],
      tint,
    );
    for (const twin of pair.peer.children) meshOf(twin).material = toon(tint);
    return { own: pair.own, peer: pair.peer };
  },

  /** The sun is low, so members that are out of view cast shadows into it. */
  async culling(stage) {
    const { sun, camera, renderer } = stage;
    stage.look([0, 3, 6], [0, 0.5, 0]);
    sun.position.set(14, 3, 1);
    const places = [
      [0, 0],
      [-1.5, 1],
      [9, 1.5],
      [10.5, 0],
      [-9, 0],
      [0, 11],
    ];
    const [character, tint] = [stage.newCharacter(), new THREE.Color(0.9, 0.5, 0.3)];
    const { crowd, ...pair } = crowdAndTwins(stage, character, places, tint);
    const tinted = meshOf(character).material.clone();
    tinted.color.multiply(tint);
    for (const twin of pair.peer.children) meshOf(twin).material = tinted;
    crowd.detail = Infinity;
    await crowd.prepare(renderer);
    crowd.update(0, camera);
    return { ...pair, seen: crowd.object.children[0].count };
  },

  async levels(stage) {
    stage.look([0, 2.5, 8], [0, 0, -12]);
    const places = Array.from({ length: 24 }, (_, i) => [((i % 4) - 1.5) * (1 + i / 2), 3 - i * 3]);
    const { crowd, ...pair } = crowdAndTwins(stage, stage.newCharacter(), places);
    await crowd.prepare(stage.renderer);
    crowd.update(0, stage.camera);
    const counts = crowd.object.getObjectsByProperty("isMesh", true).map(({ count }) => count);
    return { ...pair, counts };
  },

  picking(stage) {
    const { update, character, box, marker, raycaster } = picking.start(stage);
    const stale = stage.newCharacter();
    update(0);
    for (const object of [character, stale]) drawsOf(stage, object);
    stage.look([4.5, 1.3, 4.6], [0, 1, 4.4]);
    update(3.6);
    const chest = character
      .getObjectByName("mixamorigSpine1")
      .getWorldPosition(new THREE.Vector3());
    const { x, y } = chest.project(stage.camera);
    dispatchEvent(
      new PointerEvent("pointermove", {
        clientX: ((x + 1) * innerWidth) / 2,
        clientY: ((1 - y) * innerHeight) / 2,
      }),
    );
    update(0);

    const peer = clone(character);
    peer.updateMatrixWorld(true);
    Object.assign(meshOf(peer), { boundingBox: null, boundingSphere: null });
    const expected = new THREE.Box3().setFromObject(peer, true);
    return {
      own: character,
      peer,
      boxMetres: Math.max(box.min.distanceTo(expected.min), box.max.distanceTo(expected.max)),
      hitMetres: marker.position.distanceTo(raycaster.intersectObject(peer)[0].point),
      staleDraws: drawsOf(stage, posed(stale, clipToThree(stage.walk), 3.6)),
    };
  },
};

async function pixelsOf({ renderer, scene, camera }) {
  // WebGPURenderer draws shadows once in each of the browser's frames, and in 0.180 not in its first.
  for (let frame = 0; frame < 2; frame++) {
    await new Promise(requestAnimationFrame);
    renderer.render(scene, camera);
  }
  const canvas = Object.assign(document.createElement("canvas"), {
    width: innerWidth,
    height: innerHeight,
  });
  const context = canvas.getContext("2d");
  context.drawImage(renderer.domElement, 0, 0);
  return { canvas, pixels: context.getImageData(0, 0, innerWidth, innerHeight).data };
}

function differingPixels(a, b) {
  let count = 0;
  for (let i = 0; i < a.length; i += 4) {
    if ([0, 1, 2].some((channel) => Math.abs(a[i + channel] - b[i + channel]) > 3)) count++;
  }
  return count;
}

export async function compare(name, webgpu) {
  const stage = await createStage(webgpu);
  const { own, peer, ...measured } = await SCENES[name](stage);
  const { canvas, pixels: drawn } = await pixelsOf(stage);
  own.visible = false;
  const { pixels: empty } = await pixelsOf(stage);
  stage.scene.add(peer);
  const { pixels: expected } = await pixelsOf(stage);
  stage.renderer.dispose();
  return {
    ...measured,
    picture: canvas.toDataURL(),
    isWebGpu: Boolean(stage.renderer.backend?.isWebGPUBackend),
    drawnPixels: differingPixels(drawn, empty),
    wrongPixels: differingPixels(drawn, expected),
  };
}
