/** Keeps the site for use offline. site.py writes SITE above this script. */
export {};

declare const SITE: { files: string[]; version: string };
declare const self: ServiceWorkerGlobalScope;

const HOME = self.registration.scope;
const PREFIX = `stringlab ${HOME} `;
const INDEX_PATIENCE_MS = 4000;
const kept = new Set(SITE.files.map((file) => HOME + file));

async function keepEverything(): Promise<void> {
  const cache = await caches.open(PREFIX + SITE.version);
  await cache.addAll([new Request(HOME, { cache: "no-cache" }), ...kept]);
  await self.skipWaiting();
}

/** The last version before this one stays, for a tab that is still open on it. */
async function dropOldVersions(): Promise<void> {
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  const others = names.filter((name) => name !== PREFIX + SITE.version);
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** From the network if it answers, so that an updated site shows at once. */
async function index(): Promise<Response> {
  const stored = await caches.match(HOME, { cacheName: PREFIX + SITE.version });
  if (!stored) return fetch(HOME);
  const signal = AbortSignal.timeout(INDEX_PATIENCE_MS);
  const fresh = await fetch(HOME, { cache: "no-cache", signal }).catch(() => null);
  return fresh?.ok && !fresh.redirected ? fresh : stored;
}

self.addEventListener("install", (event) => event.waitUntil(keepEverything()));
self.addEventListener("activate", (event) => event.waitUntil(dropOldVersions()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.replace(/[?#].*/, "");
  if (path === HOME || path === `${HOME}index.html`) event.respondWith(index());
  else if (path.startsWith(HOME) && request.method === "GET") {
    event.respondWith(caches.match(request).then((stored) => stored ?? fetch(request)));
  }
});
