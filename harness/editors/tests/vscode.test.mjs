// The extension in code-server, which is VS Code in a browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";

import { Folder, JUDGE, OVERFLOWING_SUM, PATIENCE, PYTHON_SUM } from "./support.mjs";
import { eventually, screenshot, startBrowser } from "./support.mjs";

const PACKAGE = path.resolve(process.env.JUDGE_VSIX ?? "../../target/dist/judge.vsix");
const QUIET = {
  "telemetry.telemetryLevel": "off",
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Dark Modern",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "editor.autoClosingBrackets": "never",
  "extensions.ignoreRecommendations": true,
  "terminal.integrated.gpuAcceleration": "off",
};

let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

/** Writes the file in which CPH keeps a source's cases. */
function cphFile(folder, source, name, tests) {
  const task = {
    name,
    url: `https://codeforces.com/contest/2044/problem/${name[0]}`,
    srcPath: folder.path(source),
    timeLimit: 2000,
    memoryLimit: 256,
    tests: tests.map(([input, output], id) => ({ id, input, output })),
  };
  folder.write(`.cph/.${source}_0123456789abcdef0123456789abcdef.prob`, JSON.stringify(task));
}

/** Opens VS Code on the folder, with the extension installed. */
async function open(folder, { settings = {}, isTrusted = true, beforeStart } = {}) {
  folder.write("../data/User/settings.json", JSON.stringify({ ...QUIET, ...settings }));
  folder.write("../data/Machine/settings.json", JSON.stringify(settings));
  // Without `VSCODE_CLI`, the `PATH` would be a login shell's, which has the user's own clipboard.
  const env = { ...folder.env, EXTENSIONS_GALLERY: "{}", VSCODE_CLI: "1" };
  const places = ["--user-data-dir", folder.path("../data")];
  places.push("--extensions-dir", folder.path("../extensions"));
  beforeStart?.();
  execFileSync("code-server", [...places, "--install-extension", PACKAGE], { env });

  const flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry"];
  flags.push("--disable-update-check", "--disable-getting-started-override", "--disable-proxy");
  flags.push(...(isTrusted ? ["--disable-workspace-trust"] : []));
  const stdio = ["ignore", "pipe", "ignore"];
  const server = folder.start("code-server", [...places, ...flags], { env, stdio });
  let address;
  createInterface({ input: server.stdout }).on("line", (line) => {
    address ??= line.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0];
  });
  await eventually("code-server", () => address);

  const page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
  page.setDefaultTimeout(PATIENCE);
  folder.cleanUps.push(() => screenshot(page, "vscode-last").then(() => page.close()));
  await page.goto(`${address}/?folder=${encodeURIComponent(folder.path(""))}`);
  const panel = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  const seeIn = (frame) => (selector, text) =>
    frame.locator(selector, { hasText: text }).first().waitFor();
  const see = seeIn(page);
  const edit = async (name) => {
    await page.locator(".explorer-item", { hasText: name }).first().dblclick();
    await see(".tab.active", name);
  };
  return { page, panel, see, seeInPanel: seeIn(panel), edit };
}

test("someone who comes from CPH finds their cases, mends a bug and submits", async (t) => {
  const folder = new Folder(t);
  folder.write("A_Array_Sum.cpp", OVERFLOWING_SUM).write("B_Echo.py", PYTHON_SUM);
  const large = ["3\n1000000000 1000000000 1000000000\n", "3000000000\n"];
  cphFile(folder, "A_Array_Sum.cpp", "A. Array Sum", [["2\n2 3\n", "5\n"], large]);
  cphFile(folder, "B_Echo.py", "B. Echo", [large]);
  const { page, panel, see, seeInPanel, edit } = await open(folder);
  const press = (key) => page.keyboard.press(key);

  await edit("B_Echo.py");
  await edit("A_Array_Sum.cpp");
  await see(".codelens-decoration", "Open the panel");
  await press("Control+Alt+b");
  await see(".statusbar-item", "WA: 1 of 2 passed");
  await seeInPanel(".case-row", "cph/2");
  await seeInPanel(".cause", "signed integer overflow");
  await see(".squiggly-error");
  await screenshot(page, "vscode");

  await page.locator(".tab", { hasText: "B_Echo.py" }).click();
  await seeInPanel("h1", "B. Echo");
  await see(".statusbar-item", "AC: 1 of 1 passed");
  await panel.locator(".problem", { hasText: "A" }).first().click();
  await see(".tab.active", "A_Array_Sum.cpp");

  await panel.getByRole("button", { name: "Debug" }).click();
  await see(".xterm-rows", "stdin is the case cph/2");
  await see(".xterm-rows", "(gdb)");
  await screenshot(page, "vscode-debugger");

  await panel.getByRole("button", { name: "A_Array_Sum.cpp:11" }).click();
  await see(".statusbar-item", "Ln 11");
  await page.locator(".view-line", { hasText: /int.sum/ }).click();
  await press("Home");
  await press("Shift+End");
  await page.keyboard.insertText("long long sum = 0;");
  // The command saves the file first.
  await press("Control+Alt+s");
  await seeInPanel("dialog", "Copy A_Array_Sum.cpp");
  await screenshot(page, "vscode-question");
  assert.equal(folder.read("../clipboard"), null);
  await press("y");
  await seeInPanel(".submission", "Not submitted yet");
  assert.match(folder.read("../clipboard"), /long long sum/);
  await see(".statusbar-item", "AC: 2 of 2 passed");
  assert.equal(await page.locator(".squiggly-error").count(), 0);
});

test("it says how to install judge, and gives an installed debugger the failing case", async (t) => {
  const folder = new Folder(t).write("a.cpp", OVERFLOWING_SUM).sumCases("a");
  // This extension stands for CodeLLDB. It writes down what it is asked to launch.
  const standIn = {
    name: "stand-in",
    publisher: "test",
    version: "1.0.0",
    engines: { vscode: "^1.91.0" },
    main: "main.js",
    activationEvents: ["onDebugResolve:lldb"],
    contributes: { debuggers: [{ type: "lldb", label: "LLDB" }] },
  };
  const script = `exports.activate = () => require("vscode").debug.registerDebugConfigurationProvider("lldb", {
    resolveDebugConfiguration: (_, launch) =>
      require("fs").writeFileSync(${JSON.stringify(folder.path("../launch"))}, JSON.stringify(launch)),
  });`;
  const beforeStart = () => {
    folder.write("../extensions/test.stand-in-1.0.0/package.json", JSON.stringify(standIn));
    folder.write("../extensions/test.stand-in-1.0.0/main.js", script);
  };
  const settings = { "judge.path": folder.path("../bin/later") };
  const { page, see, seeInPanel, edit } = await open(folder, { settings, beforeStart });

  await edit("a.cpp");
  await page.locator(".activitybar a[aria-label^=Judge]").click();
  await seeInPanel("p", "cargo install");
  await screenshot(page, "vscode-missing");

  folder.tool("later", `exec '${JUDGE}' "$@"`);
  await page.locator(".view-lines").click();
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(">Judge: Restart");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "Judge: Restart" }).click();
  await see(".statusbar-item", "WA: 1 of 2 passed");
  await seeInPanel(".verdict", "Wrong answer");

  await page.keyboard.press("Control+Alt+g");
  const launch = JSON.parse(await eventually("the debugger", () => folder.read("../launch")));
  const output = execFileSync("sh", ["-c", '"$0" < "$1"', launch.program, launch.stdio[0]]);
  assert.equal(String(output), "-1294967296\n");
});

test("nothing is run until the folder is trusted", async (t) => {
  const folder = new Folder(t).write("a.py", PYTHON_SUM).sumCases("a");
  folder.tool("judge", `touch '${folder.path("../has-run")}'; exec '${JUDGE}' "$@"`);
  const settings = { "security.workspace.trust.startupPrompt": "never" };
  const { page, see, edit } = await open(folder, { settings, isTrusted: false });
  await see(".statusbar-item", "Restricted Mode");
  await edit("a.py");
  await page.locator(".view-lines").click();
  await page.keyboard.insertText("\n# saved\n");
  await page.keyboard.press("Control+s");
  await eventually("the save", () => folder.read("a.py").includes("# saved"));
  assert.equal(await page.locator(".activitybar a[aria-label^=Judge]").count(), 0);
  assert.ok(!folder.has("../has-run"));

  await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).click();
  await page.getByRole("button", { name: "Trust", exact: true }).click();
  await eventually("the extension to start", () => folder.has("../has-run"));
});
