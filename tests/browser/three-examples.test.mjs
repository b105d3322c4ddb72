import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";

import { assertBelow } from "../support/assertions.mjs";
import { blankPage, keepPicture, openPage } from "../support/browser.mjs";
import { needsChromium } from "../support/environment.mjs";

const VERSIONS = { three: "the newest three.js", "three-oldest": "three.js 0.180" };
// Of the pixels that the characters change, the share that rounding at their edges may.
const EDGE_SHARE = 0.005;
// Far bodies are nearly all edge, and a simpler one is shaded a little otherwise.
const SIMPLIFIED_SHARE = 0.06;
const RENDERERS = {
  WebGL: undefined,
  WebGPU: { forceWebGL: false },
  "WebGPURenderer's fallback": { forceWebGL: true },
};

for (const [three, version] of Object.entries(VERSIONS)) {
  describe(`the examples on ${version}`, needsChromium(), () => {
    let session;
    before(async () => {
      const pages = { "/index.html": blankPage(three) };
      session = await openPage({ pages, webgpu: true, viewport: { width: 640, height: 400 } });
    });
    after(() => session?.close());

    async function compare(name, webgpu, share = EDGE_SHARE) {
      const result = await session.page.evaluate(
        async (args) => (await import("/tests/browser/three-comparisons.mjs")).compare(...args),
        [name, webgpu],
      );
      keepPicture([name, three, ...Object.entries(webgpu ?? {}).flat()].join("-"), result.picture);
      assert.deepEqual(session.errors, []);
      assert.ok(result.drawnPixels > 1000, `only ${result.drawnPixels} pixels were drawn`);
      assertBelow(result.wrongPixels / result.drawnPixels, share, "the share of wrong pixels");
      return result;
    }

    test("the player draws what the mixer does", async () => {
      assertBelow((await compare("player")).boneMetres, 2e-5);
    });

    test("a clip plays alike on the mixer and, converted back, on the player", async () => {
      assertBelow((await compare("clips")).boneMetres, 2e-5);
    });

    test("the crowd is one draw, lit and shadowed as separate characters are", async () => {
      assert.equal((await compare("crowd")).draws, 1);
    });

    test("a crowd works with other materials, a point light's shadow and a morph", async () => {
      await compare("materials");
    });

    test("a crowd's tint colours MToon", async () => {
      await compare("toon");
    });

    for (const [renderer, webgpu] of Object.entries(RENDERERS)) {
      test(`on ${renderer}, culling changes no pixel, shadows included`, async () => {
        const { seen, isWebGpu } = await compare("culling", webgpu);
        assert.deepEqual([seen, isWebGpu], [2, renderer === "WebGPU"]);
      });

      if (three !== "three") continue;
      test(`on ${renderer}, the levels of detail look like the full mesh`, async () => {
        const { counts } = await compare("levels", webgpu, SIMPLIFIED_SHARE);
        assert.ok(counts.filter(Boolean).length >= 3, `the levels draw ${counts}`);
      });
    }

    test("bounds and picking are three.js's, and the walker is not culled", async () => {
      const { boxMetres, hitMetres, staleDraws } = await compare("picking");
      assertBelow(boxMetres, 2e-5);
      assertBelow(hitMetres, 1e-9);
      assert.equal(staleDraws, 0, "three.js's own bounds should have lost the walker");
    });
  });
}
