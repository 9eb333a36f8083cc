// Shows the server's own page in the sidebar.
//
// The page's requests are passed on from here. So it works the same when the editor is on another
// machine than its window, and no port has to be forwarded.

import * as vscode from "vscode";

import type { Server } from "./server";

const ROUTES = ["/api/panel", "/api/solution"];
/** These requests run a program, so the user's edits are saved first. */
const RUNS = ["test", "start", "test_each"];

interface PageRequest {
  id: string;
  path: string;
  body: string;
}

export class Panel implements vscode.WebviewViewProvider {
  private view?: vscode.WebviewView;
  private isLoaded = false;

  constructor(private readonly server: Server) {}

  async resolveWebviewView(view: vscode.WebviewView): Promise<void> {
    this.view = view;
    this.isLoaded = false;
    view.webview.options = { enableScripts: true, enableForms: true, localResourceRoots: [] };
    view.webview.onDidReceiveMessage((request: PageRequest) => this.relay(view, request));
    view.onDidChangeVisibility(() => this.follow());
    view.onDidDispose(() => (this.view = undefined));
    await this.follow();
  }

  async reveal(focus: "take the focus" | "leave the focus"): Promise<void> {
    const preserveFocus = focus === "leave the focus";
    await vscode.commands.executeCommand("judge.view.focus", { preserveFocus });
  }

  /** Turns to the active file. Nothing is run for a file that is only looked at with the panel hidden. */
  async follow(): Promise<void> {
    const { view } = this;
    if (!view?.visible) {
      return;
    }
    try {
      const uri = vscode.window.activeTextEditor?.document.uri;
      if (uri?.scheme === "file") {
        await this.server.show(uri);
      }
      if (!this.isLoaded) {
        const page = await (await fetch(await this.address())).text();
        if (!this.isLoaded) {
          view.webview.html = page;
          this.isLoaded = true;
        }
      }
    } catch (error) {
      view.webview.html = explanation(error instanceof Error ? error.message : String(error));
      this.isLoaded = false;
    }
  }

  /** The address changes when the server restarts, so it is asked for each time. */
  private async address(): Promise<URL> {
    const client = await this.server.client();
    return new URL(await client.sendRequest<string>("judge/panel"));
  }

  private async relay(view: vscode.WebviewView, { id, path, body }: PageRequest): Promise<void> {
    if (!ROUTES.includes(path)) {
      return;
    }
    // The status 0 tells the page that the server does not answer.
    let reply = { status: 0, text: "" };
    try {
      if (RUNS.includes((JSON.parse(body) as { do: string }).do)) {
        await vscode.workspace.saveAll(false);
      }
      const address = await this.address();
      const headers = { Authorization: `Bearer ${address.searchParams.get("token")}` };
      const response = await fetch(new URL(path, address), { method: "POST", headers, body });
      reply = { status: response.status, text: await response.text() };
    } catch {
      // The page tries again by itself.
    }
    if (this.view === view) {
      await view.webview.postMessage({ id, ...reply });
    }
  }
}

/** A page that says why there is no panel. */
function explanation(message: string): string {
  const escaped = message.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const text = escaped.replace(/`([^`]*)`/g, "<code>$1</code>");
  const policy = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'">`;
  return `<!doctype html><html lang="en"><head>${policy}</head><body><p>${text}</p></body></html>`;
}
