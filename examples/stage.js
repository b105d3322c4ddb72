// What the examples share: a lit floor, a character and a walk.
import { readBvh } from "marrow-motion";
import { characterToThree, init } from "marrow-motion/three";
import { init as initTools, mannequin, sampleWalkBvh } from "marrow-motion/tools";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";

async function createRenderer(webgpu) {
  if (!webgpu) return new THREE.WebGLRenderer({ antialias: true });
  const { WebGPURenderer } = await import("three/webgpu");
  return new WebGPURenderer({ antialias: true, ...webgpu }).init();
}

/** With `webgpu`, which holds its options, it draws with `WebGPURenderer`. */
export async function createStage(webgpu) {
  await Promise.all([init(), initTools()]);

  const renderer = await createRenderer(webgpu);
  renderer.shadowMap.enabled = true;
  document.body.append(renderer.domElement);
  const camera = new THREE.PerspectiveCamera(35, 1, 0.1, 200);
  const resize = () => {
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
  };
  addEventListener("resize", resize);
  resize();

  const sun = new THREE.DirectionalLight(0xffffff, 2.2);
  sun.position.set(8, 14, 10);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(2048);
  sun.shadow.normalBias = 0.03;
  Object.assign(sun.shadow.camera, { left: -12, right: 12, top: 12, bottom: -12 });
  const floor = new THREE.Mesh(
    new THREE.PlaneGeometry(200, 200).rotateX(-Math.PI / 2),
    new THREE.MeshLambertMaterial({ color: 0x9aa7b4 }),
  );
  floor.receiveShadow = true;
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(0xdfe7ee);
  scene.add(sun, new THREE.HemisphereLight(0xffffff, 0x556070, 1.2), floor);

  const body = characterToThree(mannequin());
  body.traverse((node) => (node.castShadow = true));
  const look = (from, at) => {
    camera.position.set(...from);
    camera.lookAt(...at);
  };
  const walk = readBvh(sampleWalkBvh());
  return { renderer, scene, camera, sun, floor, look, walk, newCharacter: () => clone(body) };
}
