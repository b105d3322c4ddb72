import assert from "node:assert/strict";
import { test } from "node:test";

import { createServer } from "vite";

import { openPage } from "../support/browser.mjs";
import { needsChromium, scratchFolder } from "../support/environment.mjs";
import { driver, SMALL_SCREEN, STUDIO_ROOT } from "../support/studio-page.mjs";

test("the converter page works on the dev server, with no reload", needsChromium(), async (t) => {
  const server = await createServer({
    root: STUDIO_ROOT,
    logLevel: "error",
    cacheDir: scratchFolder(t),
    server: { host: "127.0.0.1", port: 0, watch: null },
  });
  t.after(() => server.close());
  await server.listen();
  const { page, errors, close } = await openPage({ viewport: SMALL_SCREEN });
  t.after(close);
  const [url] = server.resolvedUrls.local;
  // The page may reach its own server only, and this is another.
  await page.route(`${url}**`, (route) => route.continue());
  await page.goto(url);

  const studio = driver(page);
  await studio.settled();
  await studio.press("Home");
  const { name, bytes } = await studio.save("GLB");
  await studio.drop({ [name]: bytes, "bad.fbx": "x" });
  assert.match((await studio.notices())[0], /FBX is damaged/);
  await studio.turnOn("Camera");
  assert.ok((await studio.mask()).count > 500);
  assert.deepEqual([await studio.chosen("Character"), errors], [name, []]);
});
