/** The page and its host: keeping a copy for offline use, and saying when this one is not current. */
import { byId, element, fill } from "./dom";
import { askHost, cacheName, FRESH, type Trouble } from "./host";
import { dismiss, notify } from "./notices";
import { addressOf, type Course, type Site } from "./site";

const PATIENCE_MS = 60_000;
const ASK_EVERY_MS = 10 * 60_000;
/** For each trouble, its words and the label of the button that goes to the host. */
const TROUBLES: Record<Trouble, [string, string?]> = {
  unreachable: ["The site cannot be reached"],
  slow: ["The site is slow to answer", "Wait for it"],
  "sign-in": ["The site wants you to sign in again", "Sign in"],
  missing: ["The site did not send this page", "See what it sends"],
};

/** Why the service worker gave its stored copy of this page, if it did. */
export const whyStored = document.documentElement.dataset.stored as Trouble | undefined;

/** Keep the whole site in this browser, and say whether that worked. */
export async function keepForOffline(site: Course): Promise<void> {
  const home = addressOf(".");
  const say = (...words: (string | Node)[]) => fill(byId("offline"), ...words);
  if (!isSecureContext) return say("This page needs a connection, as its host does not use HTTPS.");
  say("Storing the site for offline use…");
  try {
    navigator.serviceWorker.onmessage = ({ data }) => {
      if (data.home !== home) return;
      const words = `The site could not be stored for offline use: ${data.why}.`;
      notify("offline", words, ["Try again", () => keepForOffline(site)]);
    };
    dismiss("offline");
    const registration = await navigator.serviceWorker.register(addressOf("service-worker.js"));
    // With no connection this fails, and what is stored stays.
    if (!registration.installing) await registration.update().catch(() => {});
    await settled(registration.installing ?? registration.waiting ?? registration.active);
    if (!(registration.active && (await caches.has(cacheName(home, site.version))))) {
      say("This page needs a connection, as it could not be stored.");
    } else if (location.href.startsWith(home)) {
      say(`This ${site.course ? "course" : "page"} now works offline.`);
    } else {
      const link = element("a", "", "this address");
      link.href = addressOf("index.html");
      say("Without a connection, it opens only at ", link, ".");
    }
  } catch {
    say("This page needs a connection: this browser or its host does not let it be stored.");
  }
}

/** Unlike `serviceWorker.ready`, this also ends if the worker fails to install. */
async function settled(worker: ServiceWorker | null): Promise<void> {
  while (worker && worker.state !== "activated" && worker.state !== "redundant") {
    await new Promise((done) => worker.addEventListener("statechange", done, { once: true }));
  }
}

/** Say so whenever this page is not what its host has now. */
export function watchHost(site: Course | Site): void {
  if (location.protocol === "file:") {
    notify(
      "host",
      "Python cannot run in a page that is opened as a file. Put this folder on a web host.",
    );
    return;
  }
  const address = new URL(location.href);
  if (address.searchParams.has(FRESH)) {
    address.searchParams.delete(FRESH);
    history.replaceState(null, "", address);
  }
  let mayBeOld = Boolean(whyStored);
  let said = "";
  const say = (words: string, label?: string) => {
    if (words === said) return; // It may have been dismissed.
    said = words;
    if (words) notify("host", words, label ? [label, loadFromHost] : undefined);
    else dismiss("host");
  };
  const sayStored = (trouble: Trouble) => {
    const [words, label] = TROUBLES[trouble];
    say(`${words}, so this is a stored copy. It may lack corrections.`, label);
  };
  const ask = async () => {
    if (document.hidden) return;
    const answer = await askHost(address.href, PATIENCE_MS);
    if ("html" in answer) {
      mayBeOld = false;
      say(whatIsNew(site, answer.html), "Reload");
    } else if (mayBeOld) {
      sayStored(answer.trouble);
    }
  };
  if (whyStored) sayStored(whyStored);
  ask();
  setInterval(ask, ASK_EVERY_MS);
  addEventListener("online", ask);
  document.addEventListener("visibilitychange", ask);
}

function loadFromHost(): void {
  const address = new URL(location.href);
  address.searchParams.set(FRESH, "");
  location.replace(address);
}

/** Compare this page with the host's, and return "" if there is no need to reload. */
function whatIsNew(site: Course | Site, html: string): string {
  const page = new DOMParser().parseFromString(html, "text/html");
  const latest: Partial<Site> = JSON.parse(page.getElementById("site")?.textContent ?? "{}");
  if (latest.version === site.version) return "";
  if ("id" in site) {
    const own = latest.assignments?.find(
      ({ id, localPlace }) => id === site.id && localPlace === site.localPlace,
    );
    if (own && own.edition !== site.edition) {
      return "This homework has been corrected since this copy of the page was made.";
    }
    // Another assignment was added, say, which changes nothing here.
    const needs = ({ folders, python }: Partial<Site>) => JSON.stringify([folders, python]);
    if (own && needs(latest) === needs(site)) return "";
  }
  return "The site has been updated since this copy of the page was made.";
}
