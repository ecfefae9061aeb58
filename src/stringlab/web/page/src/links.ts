/** What an assignment's page links to: its course, its pack and the files that it gives. */
import { button, byId, element, fill } from "./dom";
import { inWords } from "./editions";
import { inATerminal, saveGiven } from "./pack";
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

  fill(byId("terminal"), "To work in a terminal, ", ...inATerminal(site, "new"));
  const others = `Hand in ${inWords(site.otherFiles)} too, which this page does not keep.`;
  fill(byId("other-files"), site.otherFiles.length > 0 && others);
  if (site.runtime !== site.python) {
    const versions = `This page runs Python ${site.runtime}, and your work is graded with ${site.python}`;
    fill(byId("provisional"), `${versions}, so a score here is provisional.`);
  }

  const listed = site.givenFiles.slice(0, MOST_FILES_LISTED);
  const links = listed.flatMap((name) => [" ", button(name, () => saveGiven(site, name), "link")]);
  const more = site.givenFiles.length - listed.length;
  const rest = more > 0 && ` and ${more} more, in the pack`;
  fill(byId("given-files"), "Files that your code can use:", ...links, rest);
  byId("given-files").hidden = listed.length === 0;
}
