// Measures the panel: how long a verdict takes to reach the screen, and what an idle server uses.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

import { Folder, JUDGE, PYTHON_SUM, SUM, eventually, startBrowser } from "./support.mjs";

const PAIRS = 21;
const SAVES = 1000;
const IDLE_SECONDS = 20;
/** Linux counts CPU time in hundredths of a second. */
const TICKS_PER_SECOND = 100;

const row = (work, measured) => console.log(`| ${work} | ${measured} |`);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const now = () => performance.timeOrigin + performance.now();

/** Saves a file, and returns how long it takes until a frame with this verdict has been drawn. */
async function timeToScreen(page, verdict, save) {
  await page.evaluate((words) => {
    window.drawn = new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (document.querySelector(".verdict strong").textContent === words) {
          observer.disconnect();
          requestAnimationFrame(() => resolve(performance.timeOrigin + performance.now()));
        }
      });
      observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    });
  }, verdict);
  const started = now();
  save();
  return (await page.evaluate(() => window.drawn)) - started;
}

/** `sources` are a right one and a wrong one, and `comment` makes each save a new text. */
async function latency(browser, name, sources, comment) {
  const cleanUps = [];
  const shown = new Folder({ after: (cleanUp) => cleanUps.push(cleanUp) });
  const plain = new Folder({ after: (cleanUp) => cleanUps.push(cleanUp) });
  for (const folder of [shown, plain]) {
    folder.sumCases("a").write("a.toml", "diagnose = false").write(name, sources[1]);
    spawnSync(JUDGE, ["test", name], { cwd: folder.path(""), env: folder.env });
  }
  const { server, address } = await shown.panel();
  const page = await browser.newPage();
  await page.goto(address);
  await page.getByText("Wrong answer").waitFor();
  // A header may still be precompiling.
  await sleep(15_000);

  const panelTimes = [];
  const testTimes = [];
  for (let pair = 0; pair < PAIRS; pair++) {
    const text = `${sources[pair % 2]}\n${comment} ${pair}\n`;
    const verdict = pair % 2 ? "Wrong answer" : "All passed";
    panelTimes.push(await timeToScreen(page, verdict, () => shown.write(name, text)));
    await sleep(500);
    plain.write(name, text);
    const started = now();
    spawnSync(JUDGE, ["test", name], { cwd: plain.path(""), env: plain.env });
    testTimes.push(now() - started);
    await sleep(500);
  }
  const more = median(panelTimes.map((time, pair) => time - testTimes[pair]));
  const both = `${median(panelTimes).toFixed(0)} ms / ${median(testTimes).toFixed(0)} ms`;
  row(
    `Saving ${name} to its verdict in the panel, less \`judge test\``,
    `${more.toFixed(0)} ms (${both})`,
  );
  return { server, page, folder: shown, end: () => Promise.all(cleanUps.map((run) => run())) };
}

async function idle(server, when) {
  const ticks = () => {
    const fields = fs.readFileSync(`/proc/${server.pid}/stat`, "utf8").split(") ")[1].split(" ");
    return Number(fields[11]) + Number(fields[12]);
  };
  await sleep(1000);
  const before = ticks();
  await sleep(IDLE_SECONDS * 1000);
  const percent = (100 * (ticks() - before)) / TICKS_PER_SECOND / IDLE_SECONDS;
  const status = fs.readFileSync(`/proc/${server.pid}/status`, "utf8");
  const mebibytes = Number(status.match(/VmRSS:\s*(\d+)/)[1]) / 1024;
  row(`The idle server, ${when}`, `${percent.toFixed(2)}% of a core, ${mebibytes.toFixed(0)} MiB`);
}

const browser = await startBrowser();
const cpp = await latency(
  browser,
  "a.cpp",
  [SUM, SUM.replace("= 0;\n    for", "= 1;\n    for")],
  "//",
);
await cpp.end();
await cpp.page.close();

const sources = [PYTHON_SUM, "print(0)"];
const { server, page, folder, end } = await latency(browser, "a.py", sources, "#");
await idle(server, "with its page open");
for (let save = 1; save <= SAVES; save++) {
  const verdict = save % 2 ? "Wrong answer" : "All passed";
  await timeToScreen(page, verdict, () =>
    folder.write("a.py", `${sources[save % 2]}\n# ${save}\n`),
  );
}
await eventually("the last round", () => page.getByText("2 of 2 passed").isVisible());
await idle(server, `after ${SAVES} saves`);
await end();
await browser.close();
