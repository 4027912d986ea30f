// The photos of questions that no model has answered yet. The server keeps none,
// so asking again depends on these. They are too large to go with the drafts.

import { DRAFT_LIFE_MS } from "./drafts.js";

const ALBUM = "petlore.photos";

/** @typedef {{requestId: string, images: string[], until: number}} Kept */

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const outcome = (request) => new Promise((resolve, reject) =>
  Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** Storage that is full or forbidden never stops a question. @template T @param {(album: IDBObjectStore) => IDBRequest<T>} use */
async function inAlbum(use) {
  try {
    database ??= outcome(Object.assign(indexedDB.open(ALBUM), {
      /** @this {IDBOpenDBRequest} */
      onupgradeneeded() {
        this.result.createObjectStore(ALBUM, { keyPath: "requestId" });
      },
    }));
    const transaction = (await database).transaction(ALBUM, "readwrite");
    const request = use(transaction.objectStore(ALBUM));
    transaction.commit(); // now, as the page may be about to reload
    return await outcome(request);
  } catch {
    return undefined;
  }
}

/** @param {string} requestId @param {string[]} images */
export const keepPhotos = (requestId, images) => inAlbum((album) => album.put({ requestId, images, until: Date.now() + DRAFT_LIFE_MS }));

/** @param {string} requestId */
export const dropPhotos = (requestId) => inAlbum((album) => album.delete(requestId));

export const dropAllPhotos = () => inAlbum((album) => album.clear());

/** The photos by request id. Those that have expired are dropped. */
export async function keptPhotos() {
  /** @type {Map<string, string[]>} */
  const live = new Map();
  for (const { requestId, images, until } of /** @type {Kept[]} */ ((await inAlbum((album) => album.getAll())) ?? [])) {
    if (until > Date.now()) live.set(requestId, images);
    else dropPhotos(requestId);
  }
  return live;
}
