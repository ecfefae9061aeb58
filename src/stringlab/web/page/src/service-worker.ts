/** Keeps the site for use offline. static_site.py writes SITE above this script. */
import { askHost, cacheName, FRESH } from "./host";

declare const SITE: { files: string[]; pages: string[]; version: string };
declare const self: ServiceWorkerGlobalScope;

const HOME = self.registration.scope;
const CACHE = cacheName(HOME, SITE.version);
const PATIENCE_MS = 4000;
const INSTALL_PATIENCE_MS = 120_000;
/** Such a folder is named for its contents, so a file in it never changes. */
const UNCHANGING = /^[a-z]+-[0-9a-f]{12}\//;

const addressOf = (path: string) => new URL(path, HOME).href;
const stored = (url: string) => caches.match(url, { cacheName: CACHE });
/** A sign-in page may stand in for any file, with the status 200. */
const isFile = (response: Response) =>
  response.ok && !response.headers.get("Content-Type")?.startsWith("text/html");

/** A browser refuses to show a stored response that came by a redirect, so this forgets that. */
function copyOf(response: Response, body: BodyInit | null): Response {
  const headers = new Headers(response.headers);
  for (const name of ["Content-Length", "Content-Encoding", "Vary"]) headers.delete(name);
  return new Response(body, { headers });
}

async function keepFile(cache: Cache, path: string): Promise<void> {
  const url = addressOf(path);
  const isUnchanging = UNCHANGING.test(path);
  // So next week's homework does not fetch Python again.
  let response = isUnchanging ? await caches.match(url) : undefined;
  if (!response || !isFile(response)) {
    response = await fetch(url, { cache: isUnchanging ? "default" : "no-cache" }).catch(() => {
      throw new Error(`${path} did not arrive`);
    });
  }
  if (!isFile(response)) throw new Error(`the host did not send ${path}`);
  await cache.put(url, copyOf(response, response.body));
}

async function keepPage(cache: Cache, path: string): Promise<void> {
  // Some hosts serve an index only by its name, and some only as its folder.
  for (const each of path === "index.html" ? [path, "."] : [path]) {
    const answer = await askHost(addressOf(each), INSTALL_PATIENCE_MS);
    // A page of another version would ask for files that are not kept.
    if ("html" in answer && answer.html.includes(SITE.version)) {
      return cache.put(addressOf(path), copyOf(answer.response, answer.html));
    }
  }
  throw new Error(`the host did not send the current ${path}`);
}

/** All of the site or none of it: until this succeeds, an earlier version stays in use. */
async function keepEverything(): Promise<void> {
  try {
    const cache = await caches.open(CACHE);
    await Promise.all([
      ...SITE.pages.map((path) => keepPage(cache, path)),
      ...SITE.files.map((path) => keepFile(cache, path)),
    ]);
    await self.skipWaiting();
  } catch (error) {
    const { name, message } = error as Error;
    const why = name === "QuotaExceededError" ? "this browser has no room for it" : message;
    for (const page of await self.clients.matchAll({ includeUncontrolled: true })) {
      page.postMessage({ home: HOME, why });
    }
    await caches.delete(CACHE);
    throw error;
  }
}

/** The last version before this one stays, for a tab that is still open on it. */
async function dropOldVersions(): Promise<void> {
  const names = (await caches.keys()).filter((name) => name.startsWith(cacheName(HOME, "")));
  const others = names.filter((name) => name !== CACHE);
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** From the host if it answers, so that a correction shows at once. Otherwise, marked as a copy. */
async function page(request: Request, path: string): Promise<Response> {
  const copy = await stored(addressOf(path));
  if (!copy) return fetch(request);
  const answer = await askHost(request.url, PATIENCE_MS);
  if ("trouble" in answer) {
    const html = await copy.text();
    return copyOf(copy, html.replace("<html", `<html data-stored="${answer.trouble}"`));
  }
  const { response, html } = answer;
  return response.redirected ? Response.redirect(response.url) : copyOf(response, html);
}

async function unchangingFile(request: Request): Promise<Response> {
  return (await stored(request.url)) ?? (await caches.match(request.url)) ?? fetch(request);
}

async function changingFile(request: Request): Promise<Response> {
  const fresh = await fetch(request).catch(() => Response.error());
  return isFile(fresh) ? fresh : ((await stored(request.url)) ?? fresh);
}

/** Hosts serve hw4.html as "hw4" and "hw4/" too. */
function pageAt(url: string): string | undefined {
  const bare = (address: string) => address.replace(/(\.html|\/)$/, "");
  if (url === HOME) return "index.html";
  return SITE.pages.find((path) => bare(addressOf(path)) === bare(url));
}

self.addEventListener("install", (event) => event.waitUntil(keepEverything()));
self.addEventListener("activate", (event) => event.waitUntil(dropOldVersions()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const url = request.url.replace(/[?#].*/, "");
  if (request.method !== "GET" || !url.startsWith(HOME)) return;
  if (new URL(request.url).searchParams.has(FRESH)) return;
  const path = pageAt(url);
  if (path && request.mode === "navigate") {
    event.respondWith(page(request, path));
  } else if (UNCHANGING.test(url.slice(HOME.length))) {
    event.respondWith(unchangingFile(request));
  } else if (SITE.files.some((file) => addressOf(file) === url)) {
    event.respondWith(changingFile(request));
  }
});
