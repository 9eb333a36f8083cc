// Shows the active file's verdict in the status bar.

import * as vscode from "vscode";

/** What the server says of a solution, in `judge/status`. */
export interface Status {
  uri: string;
  verdict: string | null;
  summary: string | null;
  is_testing: boolean;
}

export class StatusBar {
  private readonly item = vscode.window.createStatusBarItem(
    "judge",
    vscode.StatusBarAlignment.Left,
  );
  private readonly statuses = new Map<string, Status>();

  constructor() {
    this.item.name = "Judge";
    this.item.command = "judge.showPanel";
    this.item.tooltip = "Show the panel";
  }

  record(status: Status): void {
    this.statuses.set(vscode.Uri.parse(status.uri).toString(), status);
    this.refresh();
  }

  has(uri: vscode.Uri): boolean {
    return this.statuses.has(uri.toString());
  }

  clear(): void {
    this.statuses.clear();
    this.refresh();
  }

  refresh(): void {
    const status = this.statuses.get(vscode.window.activeTextEditor?.document.uri.toString() ?? "");
    if (!status?.summary) {
      this.item.hide();
      return;
    }
    const { verdict, summary, is_testing: isTesting } = status;
    const hasFailed = !isTesting && verdict !== null && verdict !== "AC";
    let icon = verdict === "AC" ? "pass" : "circle-slash";
    if (isTesting) {
      icon = "loading~spin";
    } else if (hasFailed) {
      icon = "error";
    }
    this.item.text = `$(${icon}) ${verdict ?? "judge"}: ${summary}`;
    this.item.backgroundColor = hasFailed
      ? new vscode.ThemeColor("statusBarItem.errorBackground")
      : undefined;
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }
}
