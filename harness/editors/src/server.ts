// Starts `judge lsp`, which does all the work.

import * as vscode from "vscode";
import { LanguageClient, type Middleware, State } from "vscode-languageclient/node";

import { findProgram } from "./program";

/** The server is told of files with these extensions, so that a huge input is never sent to it. */
const SOURCES = "**/*.{c,cc,cpp,cxx,c++,cs,d,go,hs,java,js,kt,ml,pas,py,py3,pypy,rb,rs}";

export interface Handlers {
  executeCommand: Middleware["executeCommand"];
  notifications: Record<string, (parameters: never) => unknown>;
  /** This is called after each start, also after one that follows a crash. */
  started: () => void;
}

export class Server {
  private starting?: Promise<LanguageClient>;
  private readonly output = vscode.window.createOutputChannel("Judge", { log: true });

  constructor(private readonly handlers: Handlers) {}

  /** The running client. If it could not be started, this fails in the same way until a restart. */
  client(): Promise<LanguageClient> {
    this.starting ??= this.start();
    return this.starting;
  }

  /** Makes a solution the current one, which tests it. */
  async show(uri: vscode.Uri): Promise<void> {
    const client = await this.client();
    await client.sendNotification("judge/show", { textDocument: { uri: uri.toString() } });
  }

  async stop(): Promise<void> {
    const client = await this.starting?.catch(() => undefined);
    this.starting = undefined;
    await client?.dispose().catch(() => undefined);
  }

  private async start(): Promise<LanguageClient> {
    const settings = vscode.workspace.getConfiguration("judge");
    const client = new LanguageClient(
      "judge",
      "Judge",
      { command: await findProgram(), args: ["lsp"] },
      {
        documentSelector: [{ scheme: "file", pattern: SOURCES }],
        outputChannel: this.output,
        middleware: { executeCommand: this.handlers.executeCommand },
        initializationOptions: {
          extension: true,
          listen: settings.get<boolean>("listen"),
          language: settings.get<string>("language") || null,
        },
      },
    );
    for (const [method, handler] of Object.entries(this.handlers.notifications)) {
      client.onNotification(method, (parameters: unknown) => void handler(parameters as never));
    }
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) {
        this.handlers.started();
      }
    });
    await client.start();
    return client;
  }
}
