import { defineConfig } from "vite";

export default defineConfig({
  base: "./",
  worker: { format: "es" },
  // A dependency that was first met in the worker would reload the page, and lose what is open.
  optimizeDeps: { entries: ["index.html", "src/worker/index.ts"] },
  build: {
    outDir: "../../out/studio",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    // three.js alone is over the default.
    chunkSizeWarningLimit: 1000,
  },
});
