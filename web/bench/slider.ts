/** Drags a slider with the mouse, and counts the different worlds that are drawn. bench/playground runs it. */
import { setTimeout as sleep } from "node:timers/promises";
import { startBrowser } from "../tests/browser.ts";

const [preset = "empire", param = "land_share"] = process.argv.slice(2);
const seconds = 8;

const browser = await startBrowser();
try {
  const visitor = await browser.visit({ viewport: { width: 1440, height: 860 } });
  const tab = await visitor.open();
  const { page } = tab;
  await tab.openPreset(preset);
  await tab.settled(true);
  const box = await page.getByRole("slider", { name: param, exact: true }).boundingBox();
  if (!box) throw new Error(`${preset} has no slider ${param}`);

  // The map's activity turns to "refining" when a world's first picture has arrived.
  const frames = await tab.map.evaluateHandle((map) => {
    const drawn: { hash: string; time: number }[] = [];
    new MutationObserver(() => {
      const hash = document.getElementById("hash")?.textContent ?? "";
      if (map.dataset.activity === "refining" && hash !== drawn.at(-1)?.hash)
        drawn.push({ hash, time: performance.now() });
    }).observe(map, { attributes: true });
    return drawn;
  });

  const cpuBefore = await browser.pageCpuSeconds();
  const start = performance.now();
  // A triangle wave over the usual values, so that the pointer never rests.
  const moveTo = (time: number) =>
    page.mouse.move(box.x + box.width * (0.2 + 0.25 * Math.abs((time % 2) - 1)), box.y + box.height / 2);
  await moveTo(0);
  await page.mouse.down();
  for (let time = 0; time < seconds; time = (performance.now() - start) / 1000) {
    await Promise.all([moveTo(time), sleep(16)]);
  }
  const times = (await frames.jsonValue()).map(({ time }) => time);
  const cpu = (await browser.pageCpuSeconds()) - cpuBefore;

  const gaps = times
    .slice(1)
    .map((time, index) => time - (times[index] ?? 0))
    .sort((a, b) => a - b);
  const gapAt = (share: number) => (gaps[Math.floor(share * gaps.length)] ?? NaN).toFixed(0);
  console.log(`${preset}, ${param}: ${(times.length / seconds).toFixed(1)} frames a second`);
  console.log(`between frames: ${gapAt(0.5)} ms in the median, ${gapAt(0.9)} ms at the 90th percentile`);
  console.log(`CPU time of the page and its workers: ${((1000 * cpu) / times.length).toFixed(0)} ms a frame`);
} finally {
  await browser.stop();
}
