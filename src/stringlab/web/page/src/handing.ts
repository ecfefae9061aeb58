/** The learner's files on their way to a hand-in, and back from one. */
import { strToU8, unzipSync, zipSync } from "fflate";
import { inWords } from "./editions";
import { bytesOf, decoded, download, onlyOne, Refused } from "./files";
import { baseName, filesIn, listingOf } from "./listing";
import type { Site } from "./site";

const LARGEST_FILE = 500_000;
const LARGEST_ZIP = 20_000_000;

type Homework = Pick<Site, "file" | "id">;

export function downloadName(listing: string, { file, id }: Homework): string {
  return filesIn(listing, file).size === 1 ? baseName(file) : `${id}.zip`;
}

/** One file goes as it is, and several as a zip of a folder. */
export function downloadWork(listing: string, homework: Homework): void {
  const { file, id } = homework;
  const files = filesIn(listing, file);
  if (files.size === 1) {
    download(downloadName(listing, homework), [...files.values()].join(""), "text/x-python");
    return;
  }
  // An empty Python file may make a package, but any other has just not been written.
  const written = [...files].filter(([name, text]) => text || name.endsWith(".py"));
  const zip = zipSync(
    Object.fromEntries(written.map(([name, text]) => [`${id}/${name}`, strToU8(text)])),
  );
  download(downloadName(listing, homework), zip as BlobPart, "application/zip");
}

/** Return a listing in which some chosen files, or those in a zip, replace their namesakes. */
export async function withOpened(listing: string, chosen: File[], site: Site): Promise<string> {
  const files = filesIn(listing, site.file);
  const names = [...files.keys()];
  if (names.length === 1) onlyOne(chosen);
  for (const file of chosen) {
    try {
      if (/\.pack$/i.test(file.name)) throw new Refused("is an assignment for the terminal");
      if (/\.ipynb$/i.test(file.name)) throw new Refused("is a notebook and not a .py file");
      const found = /\.zip$/i.test(file.name)
        ? inZip(await bytesOf(file, LARGEST_ZIP), names, site)
        : new Map([[nameFor(file.name, names), await bytesOf(file, LARGEST_FILE)]]);
      for (const [name, bytes] of found) files.set(name, decoded(bytes, name, LARGEST_FILE));
    } catch (error) {
      if (error instanceof Refused) error.file = file.name;
      throw error;
    }
  }
  return listingOf(files, site.file);
}

function nameFor(chosen: string, names: string[]): string {
  const plain = chosen.replace(/ ?\(\d+\)(?=\.\w+$)/, "").toLowerCase(); // As a browser names a copy.
  const fitting = names.filter((name) => `/${name}`.toLowerCase().endsWith(`/${plain}`));
  const [name, other] = names.length === 1 ? names : fitting;
  if (other)
    throw new Refused(`may be ${name} or ${other}: put the files in a zip, in their folders`);
  if (!name) throw new Refused(`is none of this homework's files, which are ${inWords(names)}`);
  return name;
}

function inZip(zip: Uint8Array, names: string[], site: Site): Map<string, Uint8Array> {
  // The longest name that fits, so that a/b/x.py is not taken for b/x.py.
  const longestFirst = names.toSorted((one, other) => other.length - one.length);
  const folderOf = (path: string) => path.replace(/[^/]*$/, "");
  const nameAt = (path: string) => {
    // A zip from Download may hold a module that only an earlier edition asked for. Keep it.
    const own = path.startsWith(`${site.id}/`) ? path.slice(site.id.length + 1) : "";
    const isModule = own.endsWith(".py") && names.map(folderOf).includes(folderOf(own));
    if (isModule && !site.givenFiles.includes(own)) return own;
    return longestFirst.find((name) => `/${path}`.endsWith(`/${name}`));
  };
  let entries: [string, Uint8Array][];
  try {
    entries = Object.entries(
      unzipSync(zip, {
        filter: (each) => Boolean(nameAt(each.name)) && each.originalSize <= LARGEST_ZIP,
      }),
    );
  } catch {
    throw new Refused("is a damaged zip");
  }
  const found = new Map(entries.map(([path, bytes]) => [nameAt(path) ?? "", bytes]));
  if (!names.some((name) => found.has(name))) throw new Refused(`holds none of ${inWords(names)}`);
  if (found.size < entries.length) throw new Refused("holds several files of one name");
  return found;
}
