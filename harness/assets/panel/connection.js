// The page's way to its server. In VS Code, the extension passes the requests on.

const editor = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : null;
const token = document.querySelector("meta[name=token]")?.getAttribute("content") ?? "";

/** The server has understood a request, and says why it cannot be done. */
export class Refusal extends Error {
  /** @param {Note} note */
  constructor(note) {
    super(note.text);
    this.note = note;
  }
}

/** @typedef {{ status: number, text: string }} Reply */

/** The requests that the extension has not answered yet. @type {Map<string, (reply: Reply) => void>} */
const waiting = new Map();

if (editor) {
  window.addEventListener("message", ({ data }) => {
    waiting.get(data.id)?.(data);
    waiting.delete(data.id);
  });
} else {
  // The page may have been opened with a token that works only once.
  history.replaceState(null, "", `?token=${token}`);
}

/**
 * @param {string} path
 * @param {string} body
 * @returns {Promise<Reply>}
 */
async function post(path, body) {
  if (editor) {
    const id = String(Math.random());
    editor.postMessage({ id, path, body });
    return new Promise((resolve) => waiting.set(id, resolve));
  }
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  try {
    const response = await fetch(path, { method: "POST", headers, body });
    return { status: response.status, text: await response.text() };
  } catch {
    return { status: 0, text: "" };
  }
}

/**
 * Makes a request, which is about one solution if it names one.
 *
 * @param {{ do: string, solution?: string } & Record<string, unknown>} request
 * @returns {Promise<any>}
 */
export async function ask(request) {
  const path = request.solution === undefined ? "/api/panel" : "/api/solution";
  const { status, text } = await post(path, JSON.stringify(request));
  if (status === 0) {
    throw new Error("The server does not answer.");
  }
  if (status !== 200) {
    throw new Error(status === 413 ? `That is too much text: ${text}. Save it as a file.` : text);
  }
  const reply = JSON.parse(text);
  if (reply.error) {
    throw new Refusal(reply.error);
  }
  return reply.value;
}

/**
 * @param {unknown} error
 * @returns {Note}
 */
export function noteOf(error) {
  if (error instanceof Refusal) {
    return error.note;
  }
  return { kind: "error", text: error instanceof Error ? error.message : String(error) };
}

export const isInEditor = editor !== null;
