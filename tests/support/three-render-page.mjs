// Runs in Chromium: three.js draws the walk on Y Bot, as cozyclay poses it, or a GLB.
import * as THREE from "three";
import { FBXLoader } from "three/addons/loaders/FBXLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { decodeMotionNpz } from "../../node_modules/cozyclay/src/ardy/npz.js";
import { applyMotionFrame } from "../../node_modules/cozyclay/src/ardy/playback.js";
import { retimeMotion } from "../../node_modules/cozyclay/src/ardy/retime.js";
import { applyPartColours } from "../../node_modules/cozyclay/src/part-colours.js";

const DIST = "/node_modules/cozyclay/dist";

function cameraOf({ fovDeg, width, height, near, far, position, pitch, yaw }) {
  const camera = new THREE.PerspectiveCamera(fovDeg, width / height, near, far);
  camera.position.copy(position);
  camera.rotation.set(pitch, yaw, 0, "YXZ");
  return camera;
}

function addLights(scene) {
  const light = (colour, intensity, ...position) => {
    const made = new THREE.DirectionalLight(colour, intensity);
    made.position.set(...position);
    return made;
  };
  const key = light("#fff8e8", 1.12, 6, 9, 4);
  key.castShadow = true;
  key.shadow.mapSize.set(2048, 2048);
  Object.assign(key.shadow, { bias: -0.0006, normalBias: 0.02 });
  Object.assign(key.shadow.camera, { left: -14, right: 14, top: 14, bottom: -14, far: 60 });
  scene.add(key, light("#dff6f7", 0.36, -6, 4, -4), light("#ffffff", 0.22, 2, 3, 9));
  scene.add(
    new THREE.HemisphereLight("#fffdf6", "#d8d0c3", 0.9),
    new THREE.AmbientLight("#fff", 0.18),
  );
}

async function walkingBot(shaded) {
  const bytes = await (await fetch(`${DIST}/demo/walk-then-stop.npz`)).arrayBuffer();
  const walk = retimeMotion(await decodeMotionNpz(new Uint8Array(bytes)), 24);
  const bot = await new FBXLoader().loadAsync(`${DIST}/models/y-bot-tpose.fbx`);
  bot.scale.setScalar(0.01);
  bot.updateMatrixWorld(true);
  if (shaded) applyPartColours(bot);
  bot.traverse((mesh) => {
    if (!mesh.isMesh) return;
    Object.assign(mesh, { frustumCulled: false, castShadow: true, receiveShadow: true });
    if (!shaded) mesh.material = new THREE.MeshBasicMaterial({ color: "#fff" });
  });
  return [bot, (frame) => applyMotionFrame(bot, walk, frame)];
}

/** A GLB's last animation at 24 fps, in its base colours. What is translucent is cut out. */
async function playedFile(url, isLit) {
  const { scene, animations } = await new GLTFLoader().loadAsync(url);
  scene.traverse((mesh) => {
    if (!mesh.isMesh) return;
    const { color, map, vertexColors, side, opacity, transparent, alphaTest } = mesh.material;
    const cut = { opacity, alphaTest: transparent ? 0.5 : alphaTest };
    const Material = isLit ? THREE.MeshLambertMaterial : THREE.MeshBasicMaterial;
    mesh.material = new Material({ color, map, vertexColors, side, ...cut });
    Object.assign(mesh, { frustumCulled: false, castShadow: true, receiveShadow: true });
  });
  const mixer = new THREE.AnimationMixer(scene);
  mixer.clipAction(animations.at(-1)).play();
  return [scene, (frame) => mixer.setTime(frame / 24)];
}

/**
 * `record` is a camera.json, and `box` the placement of a scene.json. With the URL of a `glb`, that
 * is drawn in place of Y Bot: on the stage if `shaded`, or else alone and unlit.
 */
export async function createView(record, { shaded = false, box, glb } = {}) {
  const [bot, pose] = await (glb ? playedFile(glb, shaded) : walkingBot(shaded));
  const isRgb = shaded || glb !== undefined;
  const surface = (color) =>
    shaded ? new THREE.MeshLambertMaterial({ color }) : new THREE.MeshBasicMaterial({ color: 0 });
  const floor = new THREE.Mesh(new THREE.PlaneGeometry(500, 500), surface("#fffdf7"));
  floor.rotation.x = -Math.PI / 2;
  floor.receiveShadow = true;
  floor.visible = shaded || !glb;
  const scene = new THREE.Scene().add(bot, floor);
  scene.background = new THREE.Color(isRgb ? "#eef4f3" : "#000");
  if (shaded) addLights(scene);
  if (box) {
    const cube = new THREE.Mesh(new THREE.BoxGeometry(box.sx, box.sy, box.sz), surface("#c2c6c8"));
    cube.position.set(box.x, box.sy / 2, box.z);
    cube.rotation.y = (box.rot * Math.PI) / 180;
    scene.add(cube);
  }

  const { width, height } = record;
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setSize(width, height);
  renderer.shadowMap.enabled = shaded;
  const camera = cameraOf(record);
  const draw = (frame) => {
    pose(frame);
    renderer.render(scene, camera);
  };
  return {
    png(frame) {
      draw(frame);
      return renderer.domElement.toDataURL("image/png");
    },
    /** Base64 of the rows from the top: RGB when shaded or textured, or else 1 where half a pixel is covered. */
    pixels(frame) {
      draw(frame);
      const gl = renderer.getContext();
      const rgba = new Uint8Array(width * height * 4);
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, rgba);
      const channels = isRgb ? 3 : 1;
      const out = new Uint8Array(width * height * channels).map((_, at) => {
        const pixel = Math.floor(at / channels);
        const row = height - 1 - Math.floor(pixel / width);
        const value = rgba[(row * width + (pixel % width)) * 4 + (at % channels)];
        return isRgb ? value : Number(value > 100);
      });
      return out.toBase64();
    },
  };
}
