import { readFileSync } from "node:fs";
import { join } from "node:path";

import { build } from "vite";

import { openPage } from "./browser.mjs";
import { ROOT } from "./environment.mjs";

export const STUDIO_ROOT = join(ROOT, "web/studio");
// Software GL on a busy machine.
const PATIENCE_MILLISECONDS = 120_000;

export async function buildStudio(outDir) {
  await build({ root: STUDIO_ROOT, logLevel: "error", build: { outDir } });
}

/** What a user does on the Studio page. Each action ends when the page has dealt with it. */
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
    notices: () => page.locator("#notices .notice p").allTextContents(),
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
    async save(title) {
      await page.getByRole("button", { name: "Export", exact: true }).click();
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
  const session = await openPage({ folders: [folder, ROOT], path: "/site/", viewport });
  return { ...session, ...driver(session.page) };
}
