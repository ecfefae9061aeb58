/** Files going into and out of the page. */
import { byId, element } from "./dom";
import { dismiss, notify } from "./notices";

/** Its message says what is wrong with a file, in words that follow its name. */
export class Refused extends Error {
  /** Which file, if several were given. */
  file?: string;
}

/** Throws Refused if there are several. */
export function onlyOne([file, ...more]: File[]): File {
  if (file && more.length === 0) return file;
  throw new Refused("came with others, and this takes one file at a time");
}

type Opener = (files: File[]) => Promise<void>;

const CODING_LINE = /^((?:.*\r?\n)??[ \t]*#.*?coding[:=][ \t]*)([-\w.]+)/;

export function download(name: string, content: BlobPart, type: string): void {
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Have a button open the files that are chosen in a hidden input. */
export function onPick(buttonId: string, inputId: string, open: Opener): void {
  const input = byId<HTMLInputElement>(inputId);
  byId(buttonId).addEventListener("click", () => input.click());
  input.addEventListener("change", async () => {
    if (input.files?.length) await openOrExplain([...input.files], open);
    input.value = "";
  });
}

/** Open a file that is dropped anywhere on the page. Dragged text is left to the editor. */
export function onDrop(open: Opener): void {
  const take = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    const files = [...event.dataTransfer.files];
    if (event.type === "drop" && files.length > 0) openOrExplain(files, open);
  };
  // On its way down, before the editor would paste the file into the code.
  addEventListener("dragover", take, { capture: true });
  addEventListener("drop", take, { capture: true });
}

async function openOrExplain(files: File[], open: Opener): Promise<void> {
  document.querySelector<HTMLDialogElement>("dialog[open]")?.close();
  dismiss("file");
  try {
    await open(files);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    const name = error.file ?? files[0]?.name;
    notify(
      "file",
      `${name} ${error.message}, so ${files.length > 1 ? "nothing was" : "it was not"} opened.`,
    );
  }
}

/** Rejects with Refused. */
export async function bytesOf(file: File, largest: number): Promise<Uint8Array> {
  if (file.size > largest) throw new Refused("is too large for a homework");
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Refused("is a folder, or cannot be read");
  });
  return new Uint8Array(bytes);
}

/** A file's text, as the editor holds it. Throws Refused. */
export function decoded(bytes: Uint8Array, name: string, largest: number): string {
  if (bytes.length > largest) throw new Refused("is too large for a homework");
  const text = withPlainLineEnds(new TextDecoder(encodingOf(bytes, name)).decode(bytes));
  if (text.includes("\0")) throw new Refused("is not a text file");
  // From here on it is saved as UTF-8, so Python must not be told otherwise.
  return name.endsWith(".py") ? text.replace(CODING_LINE, "$1utf-8") : text;
}

/** As the editor has them. */
export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** What a mark or Python's coding line says, or else UTF-8 if it is that, or else Windows' own. */
function encodingOf(bytes: Uint8Array, name: string): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  const start = new TextDecoder("latin1").decode(bytes.subarray(0, 1000));
  const declared = name.endsWith(".py") ? CODING_LINE.exec(start)?.[2]?.toLowerCase() : "";
  const spellings = declared
    ? [declared, declared.replace("_", "-"), declared.replace(/[-_]/, "")]
    : [];
  const fits = (encoding: string) => {
    try {
      return typeof new TextDecoder(encoding, { fatal: true }).decode(bytes) === "string";
    } catch {
      return false; // Or the browser does not know that name.
    }
  };
  const fitting = [...spellings, "utf-8"].find(fits);
  if (declared && !fitting && !/^(utf|ascii)/.test(declared)) {
    throw new Refused(`is in the encoding ${declared}, which a browser cannot read`);
  }
  return fitting ?? "windows-1252";
}
