/** What an assignment's page links to: its course, its pack and the files that it gives. */
import { button, byId, element, fill } from "./dom";
import { download } from "./files";
import { notify } from "./notices";
import { addressOf, type Site } from "./site";

const MOST_FILES_LISTED = 20;

export function showLinks(site: Site): void {
  if (site.course) {
    const link = byId<HTMLAnchorElement>("course");
    link.href = addressOf("index.html");
    link.hidden = false;
    link.title = site.course;
    link.setAttribute("aria-label", `${site.course}: all assignments`);
    fill(link, "‹", element("span", "wide", ` ${site.course}`));
  }

  if (site.pack) {
    const link = element("a", "", site.pack);
    link.href = addressOf(site.pack);
    link.download = site.pack;
    const command = element("code", "", `stringlab new --assignment ${site.pack}`);
    fill(byId("terminal"), "To work in a terminal, download ", link, " and run ", command);
  } else {
    fill(byId("terminal"), "To work in a terminal, run ", element("code", "", "stringlab new"));
  }

  const listed = site.givenFiles.slice(0, MOST_FILES_LISTED);
  const links = listed.flatMap((name) => [" ", button(name, () => save(site, name), "link")]);
  const more = site.givenFiles.length - listed.length;
  const rest = more > 0 && ` and ${more} more, in the pack`;
  fill(byId("given-files"), "Files that your code can use:", ...links, rest);
  byId("given-files").hidden = listed.length === 0;
}

/** From the pack: as a file of its own, a host might run it or refuse it. */
async function save(site: Site, name: string): Promise<void> {
  try {
    const pack = await (await fetch(addressOf(site.pack))).json();
    const bytes = Uint8Array.from(atob(pack.files[name]), (character) => character.charCodeAt(0));
    download(name.replace(/.*\//, ""), bytes, "application/octet-stream");
  } catch {
    notify("file", `${name} could not be fetched. Check your connection, and reload the page.`);
  }
}
