// The main job through every entry that loads wasm. Each host must give the same text.
import * as marrow from "marrow-motion";
import * as bodies from "marrow-motion/body";
import * as dropIn from "marrow-motion/cozyclay/bvh-cskel27";
import * as gltf from "marrow-motion/gltf";
import * as grad from "marrow-motion/grad";
import * as ik from "marrow-motion/ik";
import * as render from "marrow-motion/render";
import * as tools from "marrow-motion/tools";

const checksum = (bytes) => bytes.reduce((sum, byte) => (sum * 31 + byte) % 1e9, 0);

/** `urls` has each wasm file's URL, for a host that cannot find them itself. */
export async function mainJob(urls = {}) {
  await marrow.init(urls.core);
  const entries = Object.entries({ tools, render, grad, ik, body: bodies });
  await Promise.all(entries.map(([name, entry]) => entry.init(urls[name])));
  const text = tools.sampleWalkBvh();
  const clip = marrow.readBvh(text);
  const file = marrow.writeTake(marrow.clipToTake(clip).take);
  const take = marrow.readTake(file);
  const body = tools.mannequin();
  const rig = new marrow.Rig(body);
  const camera = marrow.fitCamera(rig, take, { width: 160, height: 90 });
  const renderer = new render.Renderer(body);
  renderer.pose(rig.pose(take, 60));
  return JSON.stringify({
    take: checksum(file),
    vertices: [...rig.skin(rig.pose(take, 60)).subarray(-9)],
    position: camera.position,
    picture: checksum(render.encodePng(renderer.draw(camera))),
    bones: (await gltf.readCharacter(gltf.clipToGlb(clip).bytes)).boneNames.length,
    dropIn: [...dropIn.bvhToCskel27Motion(dropIn.parseBvh(text)).rootPos.slice(-3)],
  });
}
