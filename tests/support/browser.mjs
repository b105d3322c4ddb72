import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";

import { chromium } from "playwright-core";

import { CHROMIUM, ROOT } from "./environment.mjs";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

// With fewer of these, the software device is lost at its first draw.
const WEBGPU_FLAGS = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
];

/** An empty page whose scripts can import the package and three.js by name. */
export function blankPage(three = "three") {
  const { exports } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const own = Object.entries(exports)
    .filter(([, path]) => path.endsWith(".js"))
    .map(([key, path]) => [join("marrow-motion", key), path.slice(1)]);
  const imports = {
    ...Object.fromEntries(own),
    "@gltf-transform/core": "/node_modules/@gltf-transform/core/dist/index.js",
    "@pixiv/three-vrm": "/node_modules/@pixiv/three-vrm/lib/three-vrm.module.js",
    "meshoptimizer/simplifier": "/node_modules/meshoptimizer/meshopt_simplifier.js",
    "property-graph": "/node_modules/property-graph/dist/index.mjs",
    "d3-dsv": "/node_modules/d3-dsv/src/index.js",
    "smol-toml": "/node_modules/smol-toml/dist/index.js",
    three: `/node_modules/${three}/build/three.module.js`,
    "three/tsl": `/node_modules/${three}/build/three.tsl.js`,
    "three/webgpu": `/node_modules/${three}/build/three.webgpu.js`,
    "three/addons/": `/node_modules/${three}/examples/jsm/`,
  };
  return `<!doctype html><link rel="icon" href="data:,">
<script type="importmap">${JSON.stringify({ imports })}</script><body style="margin:0">`;
}

async function serve({ folders, pages, headers }) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const path = pathname.endsWith("/") ? `${pathname}index.html` : pathname;
    const file = folders
      .map((folder) => join(folder, path))
      .find((f) => existsSync(f) && statSync(f).isFile());
    const body = pages[path] ?? (file && readFileSync(file));
    response.writeHead(body ? 200 : 404, {
      "content-type": TYPES[extname(path)] ?? "application/octet-stream",
      ...headers,
    });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return server;
}

/**
 * Serves `pages` and `folders` on loopback and opens `path` in headless Chromium, which may reach
 * nothing else. `errors` collects what the page logs or throws.
 */
export async function openPage({
  folders = [ROOT],
  pages = { "/index.html": blankPage() },
  headers = {},
  path = "/",
  viewport,
  webgpu = false,
} = {}) {
  const server = await serve({ folders, pages, headers });
  const origin = `http://127.0.0.1:${server.address().port}`;
  const browser = await chromium.launch({
    executablePath: CHROMIUM,
    args: [
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
      "--disable-quic",
      ...(webgpu ? WEBGPU_FLAGS : []),
    ],
  });
  const close = async () => {
    await browser.close();
    server.close();
  };
  try {
    const page = await browser.newPage({ viewport, serviceWorkers: "block" });
    const errors = [];
    page.on("pageerror", (error) => errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.route(
      (url) => url.protocol.startsWith("http") && url.origin !== origin,
      (route) => route.abort(),
    );
    await page.goto(origin + path);
    return { page, errors, origin, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Set MARROW_PICTURES to a folder to keep what the tests drew. */
export function keepPicture(name, dataUrl) {
  const folder = process.env.MARROW_PICTURES;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.png`), Buffer.from(dataUrl.split(",")[1], "base64"));
}
