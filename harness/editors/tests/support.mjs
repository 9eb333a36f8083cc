// What the tests in real editors share: a contestant's folder, a browser, and patience.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

export const JUDGE = path.resolve(process.env.JUDGE_BINARY ?? "../../target/debug/judge");
/** Only a broken test waits this long. */
export const PATIENCE = 1000 * Number(process.env.PATIENCE_SECONDS ?? 180);

export const SUM = `#include <iostream>
using namespace std;

int main() {
    int n;
    cin >> n;
    long long sum = 0;
    for (int i = 0; i < n; i++) {
        int a;
        cin >> a;
        sum += a;
    }
    cout << sum << "\\n";
}
`;
/** This overflows on line 11. */
export const OVERFLOWING_SUM = SUM.replace("long long sum", "int sum");
export const PYTHON_SUM = "input()\nprint(sum(map(int, input().split())))\n";

/** A folder of solutions, with a home of its own. Both are removed after the test. */
export class Folder {
  constructor(test) {
    this.top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "judge-")));
    this.cleanUps = [];
    fs.mkdirSync(this.path(""));
    fs.mkdirSync(this.path("../home"));
    // No test may reach the user's own browser or clipboard.
    for (const tool of ["wl-copy", "xclip", "xsel", "pbcopy"]) {
      this.tool(tool, `cat > '${this.path("../clipboard")}'`);
    }
    this.tool("browser", `echo "$1" >> '${this.path("../opened")}'`);
    this.tool("judge", `exec '${JUDGE}' "$@"`);
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("XDG_"));
    this.env = {
      ...Object.fromEntries(inherited),
      HOME: this.path("../home"),
      PATH: `${this.path("../bin")}${path.delimiter}${process.env.PATH}`,
      BROWSER: this.path("../bin/browser"),
    };
    test.after(async () => {
      for (const cleanUp of this.cleanUps.reverse()) {
        await cleanUp();
      }
      fs.rmSync(this.top, { recursive: true, force: true, maxRetries: 10 });
    });
  }

  path(name) {
    return path.join(this.top, "round 993", name);
  }

  write(name, text) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
    return this;
  }

  tool(name, script) {
    this.write(`../bin/${name}`, `#!/bin/sh\n${script}\n`);
    fs.chmodSync(this.path(`../bin/${name}`), 0o755);
  }

  case(name, input, answer) {
    return this.write(`${name}.in`, input).write(`${name}.out`, answer);
  }

  /** Gives the problem with this name two cases of a sum, of which the second needs 64 bits. */
  sumCases(name) {
    this.case(`${name}.1`, "2\n2 3\n", "5\n");
    return this.case(`${name}.2`, "3\n1000000000 1000000000 1000000000\n", "3000000000\n");
  }

  read(name) {
    return this.has(name) ? fs.readFileSync(this.path(name), "utf8") : null;
  }

  has(name) {
    return fs.existsSync(this.path(name));
  }

  /** Starts a program in a process group of its own, which is ended after the test. */
  start(program, words, options = {}) {
    const child = spawn(program, words, {
      cwd: this.path(""),
      env: this.env,
      detached: true,
      ...options,
    });
    const exited = once(child, "exit");
    child.stop = async () => {
      if (child.exitCode === null && child.signalCode === null) {
        process.kill(-child.pid, "SIGTERM");
      }
      await exited;
    };
    this.cleanUps.push(child.stop);
    return child;
  }

  /** Starts `judge ui`, and returns it with its address and its port for Competitive Companion. */
  async panel(...words) {
    const server = this.start(JUDGE, ["ui", "--no-open", "--listen-port", "0", ...words]);
    const [[address], [note]] = await Promise.all(
      [server.stdout, server.stderr].map((input) => once(createInterface({ input }), "line")),
    );
    return { server, address, companionPort: note.match(/\d+$/)[0] };
  }
}

/** Waits until `attempt` gives something, and returns that. */
export async function eventually(what, attempt) {
  const deadline = Date.now() + PATIENCE;
  while (Date.now() < deadline) {
    const result = await attempt();
    if (result) {
      return result;
    }
    await sleep(50);
  }
  throw new Error(`gave up waiting for ${typeof what === "function" ? await what() : what}`);
}

/** Starts a browser that can reach no name but loopback's. */
export function startBrowser() {
  const candidates = process.env.PATH.split(path.delimiter).map((bin) =>
    path.join(bin, "chromium"),
  );
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? candidates.find(fs.existsSync),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ],
  });
}

/** Saves a picture of the page, if `SCREENSHOTS` names a folder for them. */
export async function screenshot(page, name) {
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
  }
}
