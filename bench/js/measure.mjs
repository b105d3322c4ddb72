const WARM_UP_MS = 300;
const SAMPLE_MS = 40;
const ROUNDS = 9;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Milliseconds a call, over as many calls as fill `duration`. */
function sample(work, duration) {
  const start = performance.now();
  let calls = 0;
  do work(calls++);
  while (performance.now() - start < duration);
  return (performance.now() - start) / calls;
}

/** The median time of each piece of work, warmed and then run in turns. */
export function race(works, rounds = ROUNDS) {
  for (const work of works) sample(work, WARM_UP_MS);
  const times = works.map(() => []);
  for (let round = 0; round < rounds; round++) {
    works.forEach((work, i) => times[i].push(sample(work, SAMPLE_MS)));
  }
  return times.map(median);
}

/** As `race`, for work that may be async and is long enough to time one call at a time. */
export async function raceAsync(works, rounds = ROUNDS) {
  const times = works.map(() => []);
  for (let round = -rounds; round < rounds; round++) {
    for (const [i, work] of works.entries()) {
      const start = performance.now();
      await work();
      if (round >= 0) times[i].push(performance.now() - start);
    }
  }
  return times.map(median);
}

const milliseconds = (ms) =>
  ms < 0.1 ? `${(ms * 1000).toPrecision(3)} µs` : `${Number(ms.toPrecision(3))} ms`;

export function printRow(...cells) {
  console.log(`| ${cells.join(" | ")} |`);
}

export function printHeader() {
  printRow("Work", "Against", "Peer", "Marrow", "Ratio", "Target");
  printRow(...Array(6).fill("---"));
}

export function printRatio(work, against, peerMs, ownMs, target) {
  const ratio = peerMs / ownMs;
  const verdict = target ? `${target}×${ratio < target ? " MISSED" : ""}` : "";
  printRow(
    work,
    against,
    milliseconds(peerMs),
    milliseconds(ownMs),
    `${ratio.toFixed(1)}×`,
    verdict,
  );
}
