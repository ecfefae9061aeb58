/** A learner's files as one text, as in source/listing.py. A lone main file is just its text. */

const MARK = "\0";

/** A line of one of the files. The main file may go by "". */
export interface Place {
  file: string;
  line: number;
}

/** A file's name without its folders. */
export const baseName = (path: string) => path.replace(/.*\//, "");

export function filesIn(listing: string, main: string): Map<string, string> {
  if (!listing.startsWith(MARK)) return new Map([[main, listing]]);
  const sections = `\n${listing}`.split(`\n${MARK}`).slice(1);
  return new Map(
    sections.map((section) => {
      const [name = "", ...lines] = section.split("\n");
      return [name, lines.join("\n")];
    }),
  );
}

export function listingOf(files: Map<string, string>, main: string): string {
  const plain = (text = "") => text.replaceAll(MARK, "");
  if (files.size === 1 && files.has(main)) return plain(files.get(main));
  return [...files].map(([name, text]) => `${MARK}${name}\n${plain(text)}`).join("\n");
}

/** Add the starter's files that a listing lacks. One that is no longer asked for stays. */
export function withEveryFile(listing: string, starter: string, main: string): string {
  return listingOf(new Map([...filesIn(starter, main), ...filesIn(listing, main)]), main);
}

/** For reading: each file under its name. */
export function readable(listing: string): string {
  return listing.replace(/^\0(.*)$/gm, "# ---- $1 ----");
}
