// Draws the README's picture and, given ../shared, contact sheets of every real motion on every
// real character. Numbers miss a twisted limb, so look at them after changing the retargeter.
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { openPage } from "../tests/support/browser.mjs";
import { ROOT, sharedPath } from "../tests/support/environment.mjs";

/** Calls a function of pictures-page.mjs in Chromium, and saves its canvas. */
async function draw(path, name, argument) {
  const { page, close } = await openPage({ folders: [ROOT, sharedPath()] });
  try {
    await page.evaluate(
      async ([drawing, given]) => (await import("/scripts/pictures-page.mjs"))[drawing](given),
      [name, argument],
    );
    await page.locator("canvas").screenshot({ path: join(ROOT, path) });
    console.log(path);
  } finally {
    await close();
  }
}

await draw("docs/mannequin.png", "walkingMannequin");
if (existsSync(sharedPath())) {
  mkdirSync(join(ROOT, "out"), { recursive: true });
  const listed = (folder, pattern) =>
    readdirSync(sharedPath(folder))
      .filter((name) => pattern.test(name))
      .map((name) => `/${folder}/${name}`);
  const motions = listed("bvh", /\.bvh$/);
  const characters = listed("characters", /\.(gltf|glb|vrm)$/);
  for (let first = 0; first < motions.length; first += 9) {
    await draw(`out/sheet-${first / 9 + 1}.png`, "contactSheet", {
      motions: motions.slice(first, first + 9),
      characters,
    });
  }
}
