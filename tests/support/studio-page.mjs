import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, afterEach, before } from "node:test";

import { build } from "vite";

import { openPage } from "./browser.mjs";
import { ROOT } from "./environment.mjs";

export const STUDIO_ROOT = join(ROOT, "web/studio");
export const SMALL_SCREEN = { width: 840, height: 560 };
// Software GL on a busy machine.
const PATIENCE_MILLISECONDS = 120_000;

export async function buildStudio(outDir) {
  await build({ root: STUDIO_ROOT, logLevel: "error", build: { outDir } });
}

/** A WebGL canvas can be read only in the frame that draws it, so this asks for a draw first. */
function drawnPicture() {
  document.querySelector("#layers").dispatchEvent(new Event("change"));
  return new Promise((resolve) =>
    requestAnimationFrame(() => resolve(document.querySelector("#scene").toDataURL())),
  );
}

function measureMask(canvas) {
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const alphas = data.filter((_, at) => at % 4 === 3);
  return {
    count: alphas.filter(Boolean).length,
    top: Math.floor(alphas.findIndex(Boolean) / width),
    bottom: Math.ceil(alphas.findLastIndex(Boolean) / width),
  };
}

/** What a user does on the converter page. Each action ends when the page has dealt with it. */
export function driver(page) {
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  const settled = async () => {
    await page.waitForSelector('body[aria-busy="false"]');
    await page.evaluate(() => new Promise(requestAnimationFrame));
  };
  const field = (name) => page.getByRole("combobox", { name, exact: true });
  return {
    settled,
    field,
    frame: async () => Number(await page.textContent("#frame")),
    chosen: (name) => field(name).evaluate((menu) => menu.selectedOptions[0].text),
    notices: () => page.locator("#notices .problem p").allTextContents(),
    news: () => page.locator("#notices .news p").allTextContents(),
    clips: () => page.locator("#clips b").allTextContents(),
    clip: () => page.textContent("#clips li:has(:checked) b"),
    async click(name) {
      await page.getByRole("button", { name, exact: true }).click();
      await settled();
    },
    async tick(name, isOn = true) {
      await page.getByRole("checkbox", { name, exact: true }).setChecked(isOn);
      await settled();
    },
    async type(name, text) {
      const box = page.getByLabel(name, { exact: true });
      await box.fill(String(text));
      await box.blur();
      await settled();
    },
    /** The 3D view alone. */
    picture: async () => Buffer.from(await page.evaluate(drawnPicture)),
    mask: () => page.$eval("#mask-picture", measureMask),
    async scrubTo(share) {
      const { width, height } = await page.locator("#scrub").boundingBox();
      await page.click("#scrub", { position: { x: width * share, y: height / 2 } });
      await settled();
    },
    async pick(...paths) {
      await page.setInputFiles("#files", paths);
      await settled();
    },
    async pickFolder(path) {
      await page.setInputFiles("#folder", path);
      await settled();
    },
    /** Drags files, given as their contents by name, onto the page. */
    async drop(files) {
      const encoded = Object.entries(files).map(([name, content]) => [
        name,
        Buffer.from(content).toString("base64"),
      ]);
      await page.evaluate((list) => {
        const dataTransfer = new DataTransfer();
        for (const [name, text] of list) {
          dataTransfer.items.add(
            new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name),
          );
        }
        for (const type of ["dragover", "drop"]) {
          document.body.dispatchEvent(
            new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }),
          );
        }
      }, encoded);
      await settled();
    },
    async choose(name, label) {
      await field(name).focus();
      await field(name).selectOption({ label });
      await settled();
      await page.evaluate(() => document.activeElement.blur());
    },
    async turnOn(name) {
      await page.getByRole("radio", { name, exact: true }).click();
      await settled();
    },
    async press(...keys) {
      for (const key of keys) await page.keyboard.press(key);
      await settled();
    },
    /** `adjust` runs with the menu open. */
    async save(title, adjust) {
      await page.getByRole("button", { name: "Export", exact: true }).click();
      await adjust?.();
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        page.getByRole("button", { name: new RegExp(`^${title} `) }).click(),
      ]);
      return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
    },
  };
}

/** Opens the site that was built into `folder`/site, below the server's root. */
export async function openStudio(folder, viewport) {
  const session = await openPage({ folders: [folder], path: "/site/", viewport });
  return { ...session, ...driver(session.page) };
}

/** One built page for the enclosing suite. A test fails if the page logged an error during it. */
export function studioForSuite() {
  const studio = {};
  let folder;
  before(async () => {
    folder = mkdtempSync(join(tmpdir(), "marrow-"));
    await buildStudio(join(folder, "site"));
    Object.assign(studio, await openStudio(folder, SMALL_SCREEN));
    await studio.settled();
  });
  afterEach(() => assert.deepEqual(studio.errors.splice(0), []));
  after(async () => {
    await studio.close?.();
    rmSync(folder, { recursive: true, force: true });
  });

  studio.restart = async () => {
    await studio.page.reload();
    await studio.settled();
    await studio.press("Home");
  };

  /** The Code panel's module, unchanged and with `files` beside it, must write in Node what the page saved. */
  studio.assertCodeWrites = async (files, { name, bytes }) => {
    const project = mkdtempSync(join(folder, "project-"));
    mkdirSync(join(project, "node_modules"));
    symlinkSync(ROOT, join(project, "node_modules/marrow-motion"));
    const all = { ...files, "code.mjs": await studio.page.textContent("#code") };
    for (const [path, content] of Object.entries(all)) {
      mkdirSync(dirname(join(project, path)), { recursive: true });
      writeFileSync(join(project, path), content);
    }
    execFileSync(process.execPath, ["code.mjs"], { cwd: project });
    assert.ok(readFileSync(join(project, name)).equals(bytes), `the code should write ${name}`);
  };
  return studio;
}
