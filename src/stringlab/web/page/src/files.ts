/** Files going into and out of the page. */
import { byId, element } from "./dom";
import { dismiss, notify } from "./notices";

/** Its message says what is wrong with a file, in words that follow its name. */
export class Refused extends Error {}

type Opener = (file: File) => Promise<void>;

export function download(name: string, content: BlobPart, type: string): void {
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([content], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Have a button open the file that is chosen in a hidden input. */
export function onPick(buttonId: string, inputId: string, open: Opener): void {
  const input = byId<HTMLInputElement>(inputId);
  byId(buttonId).addEventListener("click", () => input.click());
  input.addEventListener("change", async () => {
    if (input.files?.[0]) await openOrExplain(input.files[0], open);
    input.value = "";
  });
}

/** Open a file that is dropped anywhere on the page. Dragged text is left to the editor. */
export function onDrop(open: Opener): void {
  const take = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    const [file, ...more] = event.dataTransfer.files;
    if (event.type !== "drop" || !file) return;
    if (more.length > 0) notify("file", "Nothing was opened: drop one file at a time.");
    else openOrExplain(file, open);
  };
  // On its way down, before the editor would paste the file into the code.
  addEventListener("dragover", take, { capture: true });
  addEventListener("drop", take, { capture: true });
}

async function openOrExplain(file: File, open: Opener): Promise<void> {
  document.querySelector<HTMLDialogElement>("dialog[open]")?.close();
  dismiss("file");
  try {
    await open(file);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    notify("file", `${file.name} ${error.message}, so it was not opened.`);
  }
}

/** Rejects with Refused. */
export async function textOf(file: File, largest: number): Promise<string> {
  if (file.size > largest) throw new Refused("is too large for a homework");
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Refused("is a folder, or cannot be read");
  });
  const text = decode(new Uint8Array(bytes));
  if (text.includes("\0")) throw new Refused("is not a text file");
  return withPlainLineEnds(text);
}

/** As the editor has them. */
export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** As editors save it: UTF-8, UTF-16 with its mark, or else Windows' own. */
function decode(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}
