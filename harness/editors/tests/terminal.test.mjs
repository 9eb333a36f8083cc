// The language server in Neovim and in Helix, each in a terminal and set up as the manual says.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Folder, OVERFLOWING_SUM, PYTHON_SUM, eventually } from "./support.mjs";

const MANUAL = fs.readFileSync(new URL("../../../docs/editors.md", import.meta.url), "utf8");
const SETTINGS = `url = "https://codeforces.com/contest/2044/problem/A"
input = "n: 1..=9\\n[1..=9; n]"
`;

/** The code block of the manual that holds this text. */
function fromManual(text) {
  const blocks = MANUAL.split("```").filter((_, index) => index % 2 === 1);
  return blocks.find((block) => block.includes(text)).replace(/^.*\n/, "");
}

function contest(t) {
  const folder = new Folder(t).sumCases("a").write("a.toml", SETTINGS);
  return folder.write("a.cpp", OVERFLOWING_SUM).write("a.brute.py", PYTHON_SUM);
}

/** Runs a program in a terminal of its own. */
function terminal(folder, ...command) {
  const options = { cwd: folder.path(""), env: folder.env, encoding: "utf8" };
  const tmux = (...words) =>
    execFileSync("tmux", ["-u", "-S", folder.path("../tmux"), ...words], options);
  tmux("new-session", "-d", "-x", "170", "-y", "40", ...command);
  folder.cleanUps.push(() => tmux("kill-server"));
  const screen = () => tmux("capture-pane", "-p");
  const wait = (condition) => eventually(() => `${condition} in:\n${screen()}`, condition);
  const see = (pattern) => wait(() => screen().match(pattern));
  const keys = (...names) => tmux("send-keys", ...names);
  const look = (name) => {
    if (process.env.SCREENSHOTS) {
      fs.writeFileSync(`${process.env.SCREENSHOTS}/${name}.txt`, screen());
    }
  };
  return { screen, see, wait, keys, look };
}

test("Neovim marks the overflow beside clangd, searches, and asks before it submits", async (t) => {
  const folder = contest(t);
  const clangd = "vim.lsp.config('clangd', { cmd = { 'clangd' } })\nvim.lsp.enable('clangd')\n";
  folder.write("../home/.config/nvim/init.lua", clangd + fromManual("vim.lsp.config"));
  folder.tool("xdg-open", `exec '${folder.path("../bin/browser")}' "$@"`);
  const { screen, see, wait, keys, look } = terminal(folder, "nvim", "a.cpp");
  const choose = async (title) => {
    const [, number] = await see(new RegExp(`^(\\d+): ${title}`, "m"));
    keys(number, "Enter");
  };

  await see(/Open the panel/);
  keys(":write", "Enter");
  await see(/sum \+= a;.*signed integer overflow/);
  await see(/a.cpp WA: 1 of 2 passed/);
  look("neovim");

  keys(":%s/int sum = 0;/long long sum = 0, unused = nothing;/", "Enter");
  await see(/undeclared identifier 'nothing'/);
  keys(":%s/, unused = nothing//", "Enter", ":write", "Enter");
  await see(/a.cpp AC: 2 of 2 passed/);
  await wait(() => !screen().includes("overflow"));

  keys("gra");
  await choose("judge: Submit");
  await see(/Copy a.cpp for 2044A/);
  look("neovim-question");
  assert.equal(folder.read("../clipboard"), null);
  await choose("Copy and open");
  await wait(() => folder.read("../clipboard")?.includes("long long sum = 0;"));
  await see(/not submitted yet/);

  keys(":%s/sum += a/sum += a % 9 ? a : 0/", "Enter", ":write", "Enter");
  await see(/a.cpp AC: 2 of 2/);
  keys("gra");
  await choose("judge: Stress");
  await see(/WA on a.stress-1/);

  keys("gra");
  await choose("judge: Open the panel");
  const opened = () => folder.read("../opened")?.match(/http:\/\/127\S+/)?.[0];
  assert.match(await (await fetch(await wait(opened))).text(), /<title>judge/);
});

test("Helix marks the overflow, and sends nothing as it cannot ask", async (t) => {
  const folder = contest(t);
  folder.write("../home/.config/helix/languages.toml", fromManual("[language-server.judge]"));
  folder.write("../home/.config/helix/config.toml", fromManual("[editor.lsp]"));
  const { screen, see, wait, keys, look } = terminal(folder, "hx", "a.cpp");

  // Helix tells a server of a save only once that has started.
  await see(/NOR/);
  await wait(async () => {
    keys("Space", "a");
    await sleep(1000);
    return screen().includes("judge: Test");
  });
  keys("Escape");
  await wait(() => !screen().includes("judge: Test"));
  keys(":write", "Enter");
  await see(/sum \+= a;.*signed integer overflow/);
  look("helix");

  folder.write("a.2.in", "1\n1\n").write("a.2.out", "1\n");
  await wait(() => !screen().includes("signed integer overflow"));
  keys("Space", "a");
  await see(/judge: Submit/);
  const titles = screen().match(/judge: (Test|Stress|Find|Profile|Open|Submit)/g);
  keys(...titles.slice(0, titles.indexOf("judge: Submit")).map(() => "Down"), "Enter");
  await see(/nothing was sent/);
  look("helix-question");
  assert.equal(folder.read("../clipboard"), null);
});
