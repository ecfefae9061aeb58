/** The page and its host: keeping a copy for offline use, and saying what is wrong. */
import { byId } from "./dom";
import { notify } from "./notices";

/** Only once Python has loaded, so that nothing is downloaded twice. */
export async function keepForOffline(): Promise<void> {
  try {
    await navigator.serviceWorker.register("service-worker.js");
    await navigator.serviceWorker.ready;
    byId("offline").textContent = "This page now works offline.";
  } catch {
    byId("offline").textContent = "This page needs a connection.";
  }
}

/** Say so if the page is somewhere that it cannot work. */
export function watchHost(): void {
  if (location.protocol === "file:") {
    notify(
      "place",
      "Python cannot run in a page that is opened as a file. Put this folder on a web host.",
    );
  }
}
