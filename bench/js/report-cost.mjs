// For node --import: at exit, writes the process's time and peak memory to MARROW_COST_FILE.
import { readFileSync, writeFileSync } from "node:fs";
import { isMainThread } from "node:worker_threads";

export function peakKilobytes() {
  // On Linux, maxRSS starts from the parent's size at the fork; VmHWM is this process's own.
  const status = process.platform === "linux" ? readFileSync("/proc/self/status", "utf8") : "";
  return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1] ?? process.resourceUsage().maxRSS);
}

if (isMainThread && process.env.MARROW_COST_FILE) {
  process.on("exit", () => {
    const { user, system } = process.cpuUsage();
    const cost = { ms: (user + system) / 1000, megabytes: peakKilobytes() / 1024 };
    writeFileSync(process.env.MARROW_COST_FILE, JSON.stringify(cost));
  });
}
