/** The editor's text as the learner's work: keeping it, opening, downloading and starting over. */
import { button, byId, element, fill } from "./dom";
import { Editor } from "./editor";
import { dismiss, notify } from "./notices";
import type { Site } from "./site";
import { Store } from "./storage";

const LARGEST_FILE = 500_000;
const NOT_SAVED =
  "This browser's storage is full or switched off, so your work is not being saved. " +
  "Download it before you leave.";

export class Work {
  readonly editor: Editor;
  private readonly store: Store;
  private readonly replaceListeners: (() => void)[] = [];
  private isSaved = true;
  private isFollowing = false;

  constructor(private readonly site: Site) {
    this.store = new Store(site);
    const text = this.attempt(() => this.store.load()) ?? site.starter;
    this.editor = new Editor(byId("editor"), text, `Your code, ${site.file}`);
    this.editor.onEdit(() => this.isFollowing || this.save());
    addEventListener("storage", (event) => event.key === this.store.key && this.follow());
    addEventListener("pageshow", (event) => event.persisted && this.follow());
    addEventListener("beforeunload", (event) => {
      if (!this.isSaved && this.editor.text !== site.starter) event.preventDefault();
    });
    const picker = byId<HTMLInputElement>("file");
    picker.addEventListener("change", async () => {
      if (picker.files?.[0]) await this.open(picker.files[0]);
      picker.value = "";
    });
    byId("open").addEventListener("click", () => picker.click());
    byId("download").addEventListener("click", () => this.download());
    byId("start-over").addEventListener("click", () => this.replace(site.starter, "starting over"));
    byId("earlier").addEventListener("click", () => this.listEarlier());
  }

  /** Hear, after the editor's own listeners, that the learner put another text in its place. */
  onReplace(listener: () => void): void {
    this.replaceListeners.push(listener);
  }

  private save(): void {
    this.attempt(() => this.store.save(this.editor.text));
  }

  /** Take up what another tab has saved. */
  private follow(): void {
    const unsaved = this.isSaved ? null : this.editor.text;
    const text = this.attempt(() => this.store.load());
    if (unsaved) this.store.keep(unsaved, "Not saved in this tab");
    if (text === null) return;
    this.isFollowing = true;
    this.editor.text = text;
    this.isFollowing = false;
  }

  private attempt<Result>(useStorage: () => Result): Result | null {
    let result: Result | null = null;
    try {
      result = useStorage();
      this.isSaved = true;
      dismiss("storage");
    } catch {
      if (this.isSaved) notify("storage", NOT_SAVED, ["Download", () => this.download()]);
      this.isSaved = false;
    }
    const where = this.isSaved && element("span", "wide", " in this browser");
    fill(byId("saved"), this.isSaved ? "Saved" : "Not saved", where);
    byId("saved").className = this.isSaved ? "quiet" : "failed";
    byId("earlier").hidden = this.store.earlier.length === 0;
    return result;
  }

  private replace(text: string, doing: string): void {
    const before = this.editor.text;
    if (text !== before) {
      this.store.keep(before, `Before ${doing}`);
      this.editor.text = text;
    }
    for (const listener of this.replaceListeners) listener();
    if (text === before) return;
    const undo = () => {
      this.replace(before, "undoing");
      dismiss("replaced");
    };
    notify("replaced", `Your code from before ${doing} is kept.`, ["Undo", undo]);
  }

  private async open(file: File): Promise<void> {
    const text = file.size > LARGEST_FILE ? null : decode(new Uint8Array(await file.arrayBuffer()));
    if (text === null || text.includes("\0")) {
      const cause = text === null ? "is too large for a homework" : "is not a text file";
      notify("replaced", `${file.name} ${cause}, so it was not opened.`);
    } else {
      this.replace(text.replace(/\r\n?/g, "\n"), `opening ${file.name}`);
    }
  }

  private download(): void {
    const link = element("a");
    link.href = URL.createObjectURL(new Blob([this.editor.text], { type: "text/x-python" }));
    link.download = this.site.file;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }

  private listEarlier(): void {
    const dialog = byId<HTMLDialogElement>("versions");
    const rows = this.store.earlier.map(({ text, at, why }) => {
      const restore = () => {
        dialog.close();
        this.replace(text, "restoring");
      };
      const when = `${new Date(at).toLocaleString()}, ${text.split("\n").length} lines`;
      const words = element("p", "", why, element("br"), element("span", "quiet small", when));
      return element("li", "", words, button("Restore", restore));
    });
    fill(dialog.querySelector("ul") as HTMLElement, ...rows);
    dialog.showModal();
  }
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
