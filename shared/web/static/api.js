// Calls to Petlore. Paths are relative to the page, so a stage path carries over.

/** @import { Answer, Receipt, Urgent } from "./types.js" */

const TOKEN = "petlore.token";

/** A failure that the owner can be told about. Its code is the API's, or one of the page's own in strings/. */
export class Problem extends Error {
  /**
   * @param {string} code
   * @param {{detail?: string, field?: string, reason?: string, text?: string, urgent?: Urgent}} [more] `text` is for the owner, and `urgent` is the warning for a message that was refused
   */
  constructor(code, { detail, field = "", reason = "", text = "", urgent } = {}) {
    super(detail);
    this.field = field;
    this.reason = reason;
    this.text = text;
    this.urgent = urgent;
    this.code = code;
  }
}

/** @param {unknown} error @param {string} code */
export const is = (error, code) => error instanceof Problem && error.code === code;

export const newId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;

/** Keeps a token until the tab closes, and drops all that the last one left. @param {string | null} token */
export function setToken(token) {
  sessionStorage.clear();
  if (token) sessionStorage.setItem(TOKEN, token);
}

/** @typedef {Record<string, string | number | boolean | undefined>} Query */

/** Adds the values that are set. @param {string} path @param {Query} query */
export function withQuery(path, query) {
  const pairs = Object.entries(query).filter(([, value]) => value);
  const search = String(new URLSearchParams(pairs.map(([name, value]) => [name, String(value)])));
  return search ? `${path}?${search}` : path;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @param {RequestInit} [init]
 */
async function send(method, path, body, init) {
  const headers = new Headers({ "Content-Type": "application/json" });
  if (hasToken()) headers.set("Authorization", `Bearer ${sessionStorage.getItem(TOKEN)}`);
  const response = await fetch(path, { method, headers, body: JSON.stringify(body), ...init }).catch(() => {
    throw new Problem("offline");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({})); // a gateway's own error may be anything
  throw new Problem(problem.code ?? "unavailable", problem);
}

/**
 * @template T
 * @param {"GET" | "POST" | "PUT" | "DELETE"} method
 * @param {string} path
 * @param {object} [body]
 * @param {RequestInit} [init]
 * @returns {Promise<T>}
 */
export async function call(method, path, body, init) {
  const text = await (await send(method, path, body, init)).text();
  return text ? JSON.parse(text) : /** @type {T} */ (undefined);
}

/** @template T @param {string} path @param {Query} [query] @returns {Promise<T>} */
export const get = (path, query = {}) => call("GET", withQuery(path, query));

/** A file that is not JSON. @param {string} path */
export const getText = async (path) => (await send("GET", path)).text();

/** @template T @typedef {{items: T[], nextCursor?: string}} Page */

export const LONGEST_PAGE = 200;

/** Every item of a list. @template T @param {string} path @param {Query} [query] @returns {Promise<T[]>} */
export async function all(path, query = {}) {
  /** @type {T[]} */
  const items = [];
  /** @type {string | undefined} */
  let cursor;
  do {
    /** @type {Page<T>} */
    const page = await get(path, { ...query, limit: LONGEST_PAGE, cursor });
    items.push(...page.items);
    cursor = page.nextCursor;
  } while (cursor);
  return items;
}

let streams = true; // until the server turns out to have no such routes

/**
 * Asks an advisor and passes the answer on as it forms, or all at once if the
 * server cannot stream. A stream that ends without its result is a Problem.
 * @param {string} name of the function
 * @param {object} request
 * @param {{urgent(urgent: Urgent): void, text(text: string): void, receipt(receipt: Receipt): void}} listener
 * @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
export async function ask(name, request, listener, signal) {
  const response = streams && await send("POST", `functions/${name}/stream`, request, { signal }).catch((error) => {
    if (!is(error, "not_found")) throw error;
  });
  if (!response) {
    /** @type {Answer} */
    const answer = await call("POST", `functions/${name}`, request, { signal });
    streams = false; // so it was the route that was missing, not the pet
    if (answer.urgent) listener.urgent(answer.urgent);
    listener.text(answer.reply);
    return answer;
  }
  for await (const { event, data } of events(/** @type {ReadableStream<Uint8Array>} */ (response.body))) {
    if (event === "urgent") listener.urgent(JSON.parse(data));
    if (event === "delta") listener.text(JSON.parse(data).text);
    if (event === "receipt") listener.receipt(JSON.parse(data));
    if (event === "done") return JSON.parse(data);
  }
  throw new Problem("broken");
}

/** The whole events of a stream, until it ends or fails. @param {ReadableStream<Uint8Array>} body */
export async function* events(body) {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let rest = "";
  for (;;) {
    const chunk = await reader.read().catch(() => null);
    if (!chunk || chunk.done) return;
    const blocks = (rest + decoder.decode(chunk.value, { stream: true })).split("\n\n");
    rest = blocks.pop() ?? "";
    for (const block of blocks) {
      const [, event, data] = /^event: (\w+)\ndata: (.*)$/s.exec(block) ?? [];
      if (event) yield { event, data };
    }
  }
}
