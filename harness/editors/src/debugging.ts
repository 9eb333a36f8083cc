// Opens a case in a debugger. VS Code has none of its own for these languages, so one that the user
// has installed is taken, or else `judge debug` runs in a terminal.

import { dirname } from "node:path";
import * as vscode from "vscode";

import { findProgram } from "./program";

/** A solution that the server has built for debugging, from `judge/debug`. */
export interface Target {
  source: string;
  language: string;
  program: string;
  arguments: string[];
  folder: string;
  input: string;
  case: string | null;
  is_confined: boolean;
}

interface Debugger {
  type: string;
  languages: string[];
  /** The part of a launch configuration that gives the program its arguments and its stdin. */
  settings: (target: Target) => object;
}

const NATIVE = ["c", "cpp", "rust"];
/** The input is named from the program's folder, so that no shell sees a space in its path. */
const REDIRECTION = ["<", "input.txt"];

/** The first of these that is installed is used. */
const DEBUGGERS: Debugger[] = [
  {
    type: "lldb",
    languages: NATIVE,
    settings: (target) => ({ args: target.arguments, stdio: [target.input, null, null] }),
  },
  {
    type: "cppdbg",
    // On macOS it drives lldb, which does not understand the redirection.
    languages: process.platform === "darwin" ? [] : NATIVE,
    settings: (target) => ({ args: [...target.arguments, ...REDIRECTION], MIMode: "gdb" }),
  },
  {
    type: "debugpy",
    // PowerShell has no `<`.
    languages: process.platform === "win32" ? [] : ["python", "pypy"],
    settings: (target) => ({
      program: target.source,
      args: [...target.arguments, ...REDIRECTION],
      console: "integratedTerminal",
    }),
  },
];

export async function debug(target: Target): Promise<void> {
  const name = target.case === null ? "judge" : `judge: ${target.case}`;
  const installed = installedTypes();
  const chosen = DEBUGGERS.find(
    ({ type, languages }) => installed.includes(type) && languages.includes(target.language),
  );
  if (chosen && !target.is_confined) {
    await vscode.debug.startDebugging(undefined, {
      type: chosen.type,
      request: "launch",
      name,
      program: target.program,
      cwd: target.folder,
      ...chosen.settings(target),
    });
    return;
  }

  // No shell takes part, so a name cannot be taken for a command.
  const caseArguments = target.case === null ? [] : ["--case", target.case];
  const execution = new vscode.ProcessExecution(
    await findProgram(),
    ["debug", target.source, ...caseArguments],
    { cwd: dirname(target.source) },
  );
  const task = new vscode.Task(
    { type: "process" },
    vscode.TaskScope.Workspace,
    name,
    "judge",
    execution,
  );
  task.presentationOptions = { focus: true, clear: true };
  await vscode.tasks.executeTask(task);
}

function installedTypes(): string[] {
  return vscode.extensions.all.flatMap((extension) => {
    const manifest = extension.packageJSON as { contributes?: { debuggers?: { type: string }[] } };
    return manifest.contributes?.debuggers?.map(({ type }) => type) ?? [];
  });
}
