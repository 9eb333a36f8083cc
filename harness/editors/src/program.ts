// Finds the `judge` program.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

const HOW_TO_INSTALL =
  "To install it, run `cargo install --locked --path harness` in a clone of its repository. " +
  "If it is installed, put its path in the setting `judge.path`. Then run Judge: Restart.";

/** Returns the command that starts `judge`. The error says how to install it. */
export async function findProgram(): Promise<string> {
  const configured = vscode.workspace.getConfiguration("judge").get<string>("path", "").trim();
  // An editor that is started from the desktop often lacks the shell's additions to the `PATH`.
  const usual = [".cargo", ".local"].map((folder) => join(homedir(), folder, "bin", "judge"));
  const candidates = configured
    ? [configured.replace(/^~(?=[/\\])/, homedir())]
    : ["judge", ...usual];

  let tooOld: string | undefined;
  for (const candidate of candidates) {
    try {
      await promisify(execFile)(candidate, ["lsp", "--help"], { cwd: homedir() });
      return candidate;
    } catch (error) {
      // A program that did run has an exit code, and not the name of a system error.
      if (typeof (error as { code?: unknown }).code === "number") {
        tooOld ??= candidate;
      }
    }
  }
  const cause = tooOld
    ? `The program \`${tooOld}\` is too old for this extension.`
    : `The program \`${configured || "judge"}\` was not found.`;
  throw new Error(`${cause} ${HOW_TO_INSTALL}`);
}
