// The extension. It connects VS Code to `judge lsp`, and judges nothing itself. The manifest keeps it
// from being activated at all in a folder that is not trusted.

import * as vscode from "vscode";

import { debug } from "./debugging";
import { Panel } from "./panel";
import { Server } from "./server";
import { StatusBar } from "./status";

/** The server's commands. Each has a twin here, which works on the active file and can have a key. */
const COMMANDS = ["test", "stress", "stressMax", "profile", "debug", "submit", "stop"];

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const statusBar = new StatusBar();
  const ownServer = new Server({
    executeCommand: async (command, parameters, next) => {
      await prepareFor(command, panel);
      return command === "judge.panel" ? undefined : (next(command, parameters) as unknown);
    },
    notifications: { "judge/status": statusBar.record.bind(statusBar), "judge/debug": debug },
    started: () => {
      statusBar.clear();
      void panel.follow();
    },
  });
  const panel: Panel = new Panel(ownServer);
  server = ownServer;

  const restart = async () => {
    await ownServer.stop();
    await panel.follow();
    await ownServer.client();
  };
  context.subscriptions.push(
    statusBar,
    vscode.window.registerWebviewViewProvider("judge.view", panel, {
      // A case that is half typed must not be lost when the user looks at another view.
      webviewOptions: { retainContextWhenHidden: true },
    }),
    vscode.window.onDidChangeActiveTextEditor(async (editor) => {
      statusBar.refresh();
      // A verdict from before may no longer be true, even if the panel is hidden.
      if (editor && statusBar.has(editor.document.uri)) {
        await ownServer.show(editor.document.uri);
      }
      await panel.follow();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("judge")) {
        restart().catch(showError);
      }
    }),
    vscode.commands.registerCommand("judge.showPanel", () => panel.reveal("take the focus")),
    vscode.commands.registerCommand("judge.restart", () => restart().catch(showError)),
    ...COMMANDS.map((name) =>
      vscode.commands.registerCommand(`judge.active.${name}`, () =>
        runOnActiveFile(ownServer, name).catch(showError),
      ),
    ),
  );

  // A missing program is mentioned only when the user asks for something. Not every file is a solution.
  ownServer.client().catch(() => undefined);
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}

/** Saves the user's edits, since only saved files are run, and shows where the result will be. */
async function prepareFor(command: string, panel: Panel): Promise<void> {
  if (command === "judge.stop") {
    return;
  }
  if (command !== "judge.panel") {
    await vscode.workspace.saveAll(false);
  }
  if (command !== "judge.debug") {
    const needsKeys = command === "judge.submit" || command === "judge.panel";
    await panel.reveal(needsKeys ? "take the focus" : "leave the focus");
  }
}

async function runOnActiveFile(server: Server, name: string): Promise<void> {
  await server.client();
  const uri = vscode.window.activeTextEditor?.document.uri;
  if (uri?.scheme !== "file") {
    throw new Error("Open a solution that has been saved to a file first.");
  }
  await vscode.commands.executeCommand(`judge.${name}`, uri.toString());
}

function showError(error: unknown): void {
  void vscode.window.showErrorMessage(error instanceof Error ? error.message : String(error));
}
