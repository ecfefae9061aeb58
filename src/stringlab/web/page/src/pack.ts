/** The assignment's pack, and the course's files that it holds. */
import { button, element } from "./dom";
import { decoded, download } from "./files";
import { baseName } from "./listing";
import { notify } from "./notices";
import { addressOf, type Site } from "./site";

const BYTES = "application/octet-stream";
const LONGEST_SHOWN = 2_000_000;

/** A link would go round the service worker, and so fail offline. */
async function fetchPack(site: Site, wanted: string): Promise<Blob | null> {
  const response = await fetch(addressOf(site.pack)).catch(() => null);
  const pack = response?.ok ? await response.blob().catch(() => null) : null;
  if (pack && (await pack.slice(0, 100).text()).includes("stringlab pack")) return pack;
  notify("file", `${wanted} could not be fetched. Check your connection, and reload the page.`);
  return null;
}

/** Words on how to get this homework's verdict in a terminal, which offer the pack. */
export function inATerminal(site: Site, command: string): (string | HTMLElement)[] {
  if (!site.pack) return ["run ", element("code", "", `stringlab ${command}`)];
  const save = async () => {
    const pack = await fetchPack(site, site.pack);
    if (pack) download(site.pack, pack, BYTES);
  };
  const words = element("code", "", `stringlab ${command} --assignment ${site.pack}`);
  return ["download ", button(site.pack, save, "link"), " and run ", words];
}

/** From the pack: as a file of its own, a host might run it or refuse it. */
async function givenBytes(site: Site, name: string): Promise<Uint8Array<ArrayBuffer> | null> {
  const pack = await fetchPack(site, name);
  const encoded = pack && JSON.parse(await pack.text()).files[name];
  return encoded ? Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0)) : null;
}

export async function saveGiven(site: Site, name: string): Promise<void> {
  const bytes = await givenBytes(site, name);
  if (bytes) download(baseName(name), bytes, BYTES);
}

/** Null if it cannot be shown, in which case the learner has been told why. */
export async function givenText(site: Site, name: string): Promise<string | null> {
  const bytes = await givenBytes(site, name);
  if (!bytes) return null;
  try {
    return decoded(bytes, name, LONGEST_SHOWN);
  } catch {
    notify("file", `${name} is not text, or too long to show.`, [
      "Download",
      () => saveGiven(site, name),
    ]);
    return null;
  }
}
