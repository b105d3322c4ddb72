import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Engine } from "@babylonjs/core/Engines/engine.js";
import { HemisphericLight } from "@babylonjs/core/Lights/hemisphericLight.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { Scene } from "@babylonjs/core/scene.js";
import { retarget } from "marrow-motion";
import { open } from "marrow-motion/io";
import { init } from "marrow-motion/play";
import { init as initTools, mannequin, sampleWalkBvh } from "marrow-motion/tools";

import { addCharacter } from "./babylon-character.js";

await Promise.all([init(), initTools()]);
const engine = new Engine(document.querySelector("canvas"), true);
addEventListener("resize", () => engine.resize());
const scene = Object.assign(new Scene(engine), { useRightHandedSystem: true });
new HemisphericLight("sky", new Vector3(1, 2, 2), scene);
const floor = CreateGround("floor", { width: 400, height: 400, subdivisions: 200 }, scene);
floor.material = Object.assign(new StandardMaterial("grid", scene), { wireframe: true });

const character = mannequin();
const { clips } = await open(sampleWalkBvh());
const { animator, mesh, update } = addCharacter(scene, character);
animator.play(retarget(clips[0], character), { rootMotion: "travel" });

const camera = new FreeCamera("camera", Vector3.Zero(), scene);
engine.runRenderLoop(() => {
  update(Math.min(engine.getDeltaTime() / 1000, 0.1));
  camera.position.set(2, 1.6, 3).addInPlace(mesh.position);
  camera.setTarget(mesh.position.add(Vector3.Up()));
  scene.render();
});
