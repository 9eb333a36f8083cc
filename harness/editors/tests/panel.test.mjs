// The panel, in a real browser.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { Folder, OVERFLOWING_SUM, PATIENCE, PYTHON_SUM, SUM } from "./support.mjs";
import { eventually, screenshot, startBrowser } from "./support.mjs";

const WIDE = { width: 1280, height: 800 };
const NARROW = { width: 300, height: 800 };
const STATEMENT = `B. Sum
time limit per test: 1 second
memory limit per test: 128 megabytes

Print the sum of the numbers.

Input

The first line contains one integer $n$ ($1 \\le n \\le 10^5$).

The second line contains $n$ integers $a_1, a_2, \\ldots, a_n$ ($1 \\le a_i \\le 10^9$).

Output

Print one integer.

Example

Input

2
2 3

Output

5
`;

let browser;
before(async () => (browser = await startBrowser()));
after(() => browser.close());

/** Opens the panel on a folder. The test fails if the page has an error, or asks another server. */
async function open(folder, words = []) {
  const panel = await folder.panel(...words);
  const page = await browser.newPage({ viewport: WIDE });
  page.setDefaultTimeout(PATIENCE);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (request) => {
    const isOwn = request.url().startsWith(new URL(panel.address).origin);
    if (!isOwn && !request.url().startsWith("data:")) {
      faults.push(request.url());
    }
  });
  folder.cleanUps.push(() => page.close());
  await page.goto(panel.address);

  const see = async (selector, text) => {
    const found = page.locator(selector, { hasText: text }).first();
    const what = async () => `${selector} with ${text} in:\n${await page.innerText("body")}`;
    await eventually(what, () => assert.deepEqual(faults, []) || found.isVisible());
  };
  const press = (key) => page.keyboard.press(key);
  /** Checks that the screen fits a sidebar, and takes its pictures. */
  const look = async (name) => {
    await screenshot(page, name);
    await page.setViewportSize(NARROW);
    await page.emulateMedia({ colorScheme: "dark" });
    await screenshot(page, `${name}-narrow`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), NARROW.width);
    await page.setViewportSize(WIDE);
    await page.emulateMedia({ colorScheme: "light" });
  };
  return { ...panel, page, see, press, look };
}

test("a contest goes from the browser extension to the judge's page", async (t) => {
  const folder = new Folder(t);
  const { page, see, press, look, companionPort } = await open(folder, ["--lang", "cpp"]);
  await see(".empty", "No problems here yet");
  await look("empty");

  for (const name of ["A. Sum of an Array", "B. Normal Problem", "C. Hard <b>Problem</b>"]) {
    const url = `https://codeforces.com/contest/2044/problem/${name[0]}`;
    const tests = [
      { input: "2\n2 3\n", output: "5\n" },
      { input: "3\n1000000000 1000000000 1000000000\n", output: "3000000000\n" },
    ];
    const body = JSON.stringify({ name, url, tests, timeLimit: 1000, memoryLimit: 256 });
    await fetch(`http://127.0.0.1:${companionPort}/`, { method: "POST", body });
  }
  await see(".problem", "Hard <b>Problem</b>");
  await see("h1", "A. Sum of an Array");
  await see(".verdict", "Not started");
  await look("received");

  folder.write("2044b.cpp", "int main() {\n    return x;\n}\n");
  await see(".verdict", "Compile error");
  await see(".marked", "return x;");
  await look("compile-error");

  folder.write("2044a.cpp", OVERFLOWING_SUM);
  await see(".cause", "signed integer overflow");
  await see(".cause .marked", "sum += a;");
  await see(".diff .got mark", "-1294967296");
  await see(".picture", "Picture");
  await look("wrong-answer");

  folder.write("2044a.cpp", SUM);
  await see(".verdict", "2 of 2 passed");
  await press("u");
  await see("dialog", "Copy 2044a.cpp");
  await look("confirmation");
  // The focus is on Cancel, so a stray Enter sends nothing.
  await press("Enter");
  await see(".submission", "Nothing was sent");
  assert.equal(folder.read("../clipboard"), null);

  await press("u");
  await see("dialog", "Copy 2044a.cpp");
  await press("y");
  await see(".submission", "Not submitted yet");
  assert.equal(folder.read("../clipboard"), SUM);
  assert.match(folder.read("../opened"), /^https:\/\/codeforces.com\/contest\/2044\/submit/);
  await look("handed-over");

  await press("]");
  await see("h1", "B. Normal Problem");
  await press("/");
  await page.keyboard.type("44c\n");
  await see("h1", "C. Hard <b>Problem</b>");
});

test("cases are added, changed and brought back by keyboard alone", async (t) => {
  const folder = new Folder(t).write("a.py", PYTHON_SUM).sumCases("a");
  const { page, see, press, look } = await open(folder);
  await see(".verdict", "2 of 2 passed");

  await press("a");
  await page.keyboard.type("1\n7");
  await press("Tab");
  await page.keyboard.type("8");
  await look("add");
  await press("Control+Enter");
  await see(".diff", "7");
  assert.equal(folder.read("a.3.out").trim(), "8");

  await press("A");
  await see(".verdict", "3 of 3 passed");
  assert.equal(folder.read("a.3.out"), "7\n");

  await see(".detail-head .badge", "AC");
  await press("F2");
  await page.keyboard.type("tiny\n");
  await see(".detail h2", "a.tiny");
  await press("Delete");
  await see(".verdict", "2 of 2 passed");
  assert.ok(!folder.has("a.tiny.in"));
  await press("z");
  await see(".detail h2", "a.tiny");

  await press("e");
  await page.keyboard.type("  ");
  folder.write("a.tiny.in", "1\n9\n");
  await see(".editor", "has changed on disk");
  await press("Control+Enter");
  await look("conflict");
  await page.getByRole("button", { name: "Edit that instead" }).press("Enter");
  assert.equal(await page.getByLabel("Input").first().inputValue(), "1\n9\n");
  assert.equal(folder.read("a.tiny.in"), "1\n9\n");

  await page.getByRole("button", { name: "Cancel" }).press("Enter");
  await press("?");
  await see("dialog", "Accept the output");
  await look("keys");
});

test("a pasted statement and a new brute force lead to a failing case", async (t) => {
  const wrong = PYTHON_SUM.replace(
    "sum(map(int, input().split()))",
    "sum({*map(int, input().split())})",
  );
  const folder = new Folder(t).write("b.py", wrong);
  const { page, see, press, look } = await open(folder);
  await see(".empty", "No cases yet");
  await look("no-cases");

  await press("t");
  await page.getByLabel("Statement").fill(STATEMENT);
  await press("Control+Enter");
  await see(".verdict", "1 of 1 passed");
  await see(".facts", "128 MiB");
  await press("l");
  await page.getByLabel("Time limit").fill("3");
  await look("settings");
  await press("Enter");
  await see(".facts", "3 s, 128 MiB");

  await press("2");
  await see(".shape", "n: 1..=1e5");
  await page.getByRole("button", { name: "Correct the shape" }).click();
  await page.getByLabel("Shape").fill("n: 3..=9\n[1..=3; n]");
  await see(".form", "does not fit");
  await look("shape");
  await page.getByLabel("Shape").fill("n: 1..=9\n[1..=3; n]");
  await press("Control+Enter");
  await see(".card", "written in b.toml");

  await page.getByRole("button", { name: "Create a brute force" }).click();
  await see(".card", "b.brute.py");
  folder.write("b.brute.py", PYTHON_SUM);
  await press("s");
  await see(".task", "Found a failing input");
  await look("stress-found");
  await page.getByRole("button", { name: /^Show b/ }).click();
  await see(".detail .texts", "2\n1 1");

  folder
    .write("b.py", PYTHON_SUM)
    .write("b.toml", "input = 'n: 1..=99\\n[1..=1e9; n]'".replaceAll("'", '"'));
  await see(".verdict", "2 of 2 passed");
  await press("2");
  await page.getByLabel("How long to search").selectOption("600");
  await page.getByRole("button", { name: "Search" }).click();
  await see(".task", /\d+ inputs in/);
  await look("stress-running");
  await press("x");
  await see(".task", "No failure on");
});

test("a slow solution gets its growth plotted and its hot line shaded", async (t) => {
  const folder = new Folder(t).case("c.1", "2\n2 3\n", "2\n");
  folder.write("c.toml", 'time_limit = 0.5\ninput = "n: 1..=1e5\\ndistinct [1..=1e9; n]"');
  const lines = [
    "input()",
    "seen = []",
    "for a in map(int, input().split()):",
    "    if a not in seen:",
    "        seen.append(a)",
    "print(len(seen))",
  ];
  const { see, press, look } = await open(folder.write("c.py", lines.join("\n")));
  await see(".verdict", "All passed");
  await press("m");
  await see(".plot", "Time by size");
  await see(".verdict", "Time limit exceeded");
  await press("p");
  await see(".shaded .hot", "if a not in seen:");
  await look("speed");
  await press("1");
  await see(".cause .marked", "if a not in seen:");
  await look("too-slow");
});

test("subtasks, a failing test, stderr and a dialogue are shown as text", async (t) => {
  const folder = new Folder(t);
  const hostile = "<img src=x onerror=alert(1)>";
  const tests = [
    "import sys",
    "for _ in range(int(input())):",
    "    a, b = map(int, input().split())",
    `    print(${JSON.stringify(hostile)}, a, file=sys.stderr)`,
    "    print(abs(a) + b)",
  ];
  folder.write("problems/r/guess/1.in", "3\n");
  folder.write("solutions/r/guess.py", "for n in range(1, 3):\n    print('?', n)\n    input()\n");
  folder.write(
    "problems/r/guess/interactor.py",
    "import sys\nfor _ in range(2):\n    input()\n    print('<', flush=True)\nprint('no guess was right', file=sys.stderr)\nsys.exit(1)\n",
  );
  folder.case("problems/r/sums/small/1", "1\n2 3\n", "5\n");
  folder.case("problems/r/sums/large/1", "4\n1 1\n2 2\n-3 3\n4 4\n", "2\n4\n0\n8\n");
  folder.write(
    "problems/r/sums/problem.toml",
    "[subtasks.small]\npoints = 30\ncases = ['small/*']\n[subtasks.large]\npoints = 70\ncases = ['large/*']\n",
  );
  folder.write("solutions/r/sums.py", tests.join("\n"));

  const { page, see, press, look } = await open(folder, ["r/sums"]);
  await see(".verdict", "30 of 100 points");
  await see(".subtasks li", "0 / 70");
  await see(".subtest", "Test 3 of 4 fails");
  await see(".text", hostile);
  assert.equal(await page.locator("img[src=x]").count(), 0);
  await look("subtasks");

  await press("[");
  await see(".transcript .own", "? 2");
  await look("dialogue");
});

test("a huge case and ten thousand cases put little on the page", async (t) => {
  const folder = new Folder(t).write("a.py", "print(");
  for (let number = 1; number < 10_000; number++) {
    folder.case(`a/${number}`, `${number}\n`, `${number}\n`);
  }
  folder.case("a/huge", "123456789 ".repeat(5_000_000), "0\n");
  const { page, see, look } = await open(folder);
  await see(".filter", "of 10000");
  await page.getByRole("listbox").press("End");
  await see(".detail", "start of 48 MiB");
  await see(".case-row[aria-selected=true]", "huge");
  assert.ok((await page.locator("*").count()) < 1000);
  assert.ok((await page.innerText("body")).length < 40_000);
  await look("huge");
});

test("the page goes on after its server has restarted", async (t) => {
  const folder = new Folder(t).write("a.py", PYTHON_SUM).sumCases("a");
  const { server, page, see, press, look } = await open(folder);
  await see(".verdict", "All passed");
  await press("a");
  await page.keyboard.type("half typed");
  await server.stop();
  await see(".outage", "does not answer");
  await look("outage");

  folder.write("a.py", "print(5)");
  await folder.panel();
  await see(".verdict", "1 of 2 passed");
  assert.equal(await page.getByLabel("Input").inputValue(), "half typed");
});

test("keys never act on something else than the user was looking at", async (t) => {
  const folder = new Folder(t).write("b.py", "print(0)").sumCases("b");
  const { page, see, press } = await open(folder);
  await see(".verdict", "0 of 2 passed");
  await see(".diff", "5");
  await press("A");
  await see(".verdict", "1 of 2 passed");
  await see(".case-row[aria-selected=true]", "b.1");

  await press("a");
  await page.keyboard.type("half");
  folder.sumCases("c").write("c.py", "print(1)");
  await see(".detail .diff", "1");
  await page.keyboard.type("ABAB");
  await press("Escape");
  await press("[");
  await see("h1", "b.py");
  assert.equal(await page.getByLabel("Input").inputValue(), "half");
  assert.equal(folder.read("c.1.out"), "5\n");
});
