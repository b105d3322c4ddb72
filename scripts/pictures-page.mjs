// The half of pictures.mjs that runs in the page.
import * as marrow from "marrow-motion";
import { characterToThree, init, retargetToThree } from "marrow-motion/three";
import * as tools from "marrow-motion/tools";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

async function start(width, height) {
  await Promise.all([init(), tools.init()]);
  const renderer = new THREE.WebGLRenderer({ antialias: true, preserveDrawingBuffer: true });
  renderer.setSize(width, height);
  renderer.shadowMap.enabled = true;
  document.body.append(renderer.domElement);
  return renderer;
}

function stage(background, ...objects) {
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(background);
  return scene.add(new THREE.HemisphereLight(0xffffff, 0x554f4a, 1.3), ...objects);
}

function poseAt(root, clip, seconds) {
  const animation = retargetToThree(clip, root);
  const mixer = new THREE.AnimationMixer(root);
  mixer.clipAction(animation).play();
  mixer.setTime(seconds);
  root.traverse((object) => Object.assign(object, { frustumCulled: false, castShadow: true }));
}

/** The source as lines, from its hips down the tree. */
function sourceFigure(clip, frame) {
  const { toWorld, humanoid } = marrow.analyseClip(clip);
  const positions = marrow.jointPositions(marrow.sliceClip(clip, frame, frame + 1));
  const at = (joint) =>
    new THREE.Vector3()
      .fromArray(positions, joint * 3)
      .applyMatrix4(new THREE.Matrix4().fromArray(toWorld));
  const points = [...clip.parents].flatMap((parent, joint) =>
    parent < 0 ? [] : [at(parent), at(joint)],
  );
  return new THREE.LineSegments(
    new THREE.BufferGeometry().setFromPoints(points.slice(humanoid.boneMap.hips * 2)),
  );
}

export async function contactSheet({ motions, characters }) {
  const cell = 210;
  const renderer = await start(cell * motions.length, cell * (characters.length + 2));
  renderer.setScissorTest(true);
  const loaded = await Promise.all(characters.map((url) => new GLTFLoader().loadAsync(url)));
  const bodies = [characterToThree(tools.mannequin()), ...loaded.map(({ scene }) => scene)];
  for (const [column, url] of motions.entries()) {
    const clip = marrow.readBvh(await (await fetch(url)).arrayBuffer());
    const frame = Math.floor(clip.frameCount * 0.35);
    for (const body of bodies) poseAt(body, clip, frame * clip.frameTime);
    [sourceFigure(clip, frame), ...bodies].forEach((figure, row, rows) => {
      figure.updateMatrixWorld(true);
      const centre = new THREE.Box3().setFromObject(figure, true).getCenter(new THREE.Vector3());
      const grid = new THREE.GridHelper(2, 8);
      grid.position.set(centre.x, 0, centre.z);
      const light = new THREE.DirectionalLight(0xffffff, 2);
      light.position.set(1, 2, 2);
      const camera = new THREE.PerspectiveCamera(20, 1, 1, 50);
      camera.position.set(centre.x + 4, 1.5, centre.z + 5);
      camera.lookAt(centre.x, 1, centre.z);
      const area = [column * cell, (rows.length - 1 - row) * cell, cell - 2, cell - 2];
      renderer.setViewport(...area);
      renderer.setScissor(...area);
      renderer.render(stage(0x39424e, figure, grid, light), camera);
    });
  }
}
