/** The editor's text as the learner's work: keeping it, opening, downloading and starting over. */
import { Backup, isBackup } from "./backup";
import { byId, element, fill } from "./dom";
import { inWords, problemsNotIn, updated, withStubs } from "./editions";
import { Editor } from "./editor";
import { onDrop, onlyOne, onPick } from "./files";
import { downloadName, downloadWork, withOpened } from "./handing";
import { showLinks } from "./links";
import { filesIn, withEveryFile } from "./listing";
import { dismiss, isShown, notify } from "./notices";
import { whyStored } from "./offline";
import { hashOf, isStarted, type WorkRecord } from "./records";
import { guardWork, isAtRisk } from "./risk";
import type { Site } from "./site";
import { Store } from "./store";
import { otherWorkIfStored, showVersions } from "./versions";

/** A page is not told when its storage is cleared from the browser's settings. */
const LOOK_EVERY_MS = 2000;
const NOT_SAVED =
  "This browser's storage is full or switched off, so your work is not being saved. " +
  "Download it before you leave.";

export class Work {
  readonly editor: Editor;
  private readonly store: Store;
  private readonly backup: Backup;
  private readonly replaceListeners: (() => void)[] = [];
  private wasSaved = true;
  private isGuarded = false;

  constructor(private readonly site: Site) {
    this.store = new Store(site);
    this.store.update((record) => this.upToDate(record));
    this.editor = new Editor(site, this.store.record.text);
    this.backup = new Backup(site, () => {}, {
      id: site.id,
      read: () => {
        this.refresh();
        return this.store.record;
      },
      write: (record) => this.takeImported(record),
    });
    this.listen();
    this.show();
    showLinks(site);
    const hasSeveral = filesIn(site.starter, site.file).size > 1;
    byId("download-name").textContent = downloadName(site.starter, site);
    byId<HTMLInputElement>("file").multiple = hasSeveral;
    if (hasSeveral) byId("file").removeAttribute("accept");
    if (!this.store.record.isSettled) this.offerWhatIsMissing();
  }

  /** Hear, after the editor's own listeners, that the learner put another text in its place. */
  onReplace(listener: () => void): void {
    this.replaceListeners.push(listener);
  }

  /** Remember how a text did, for the course's index. */
  noteCheck(text: string, { score, ok }: { score: string; ok: boolean }): void {
    const checked = { score, ok, textHash: hashOf(text), edition: this.site.edition };
    this.store.update((record) => ({ ...record, checked }));
    this.show();
  }

  private listen(): void {
    this.editor.onEdit(() => {
      if (this.editor.text === this.store.record.text) return; // It came from the store.
      this.store.edit(this.editor.text);
      this.show();
      this.guard();
      if (isShown("missing")) this.offerWhatIsMissing(); // It may have been written by now.
    });
    for (const event of ["storage", "pageshow", "focus", "pagehide"]) {
      addEventListener(event, () => this.refresh());
    }
    setInterval(() => this.refresh(), LOOK_EVERY_MS);
    addEventListener("beforeunload", (event) => {
      this.refresh();
      if (!this.store.isSaved && isStarted(this.store.record)) event.preventDefault();
    });
    onPick("open", "file", (files) => this.open(files));
    onDrop((files) => this.open(files));
    byId("download").addEventListener("click", () => this.download());
    byId("start-over").addEventListener("click", () =>
      this.replace(this.site.starter, "starting over"),
    );
    byId("earlier").addEventListener("click", () => this.listVersions());
  }

  /** A stored copy of the page may be older than the record, and then has no news. */
  private upToDate(record: WorkRecord): WorkRecord {
    return whyStored && record.editions ? record : updated(record, this.site);
  }

  private refresh(): void {
    this.store.update();
    this.show();
  }

  /** Make the page agree with the store. Ctrl-Z undoes only what was done in this tab. */
  private show(isOwnDoing = false): void {
    const { record, isSaved } = this.store;
    if (this.editor.text !== record.text) this.editor.setText(record.text, isOwnDoing);

    const [status, where] = this.status();
    if (byId("saved").textContent !== status + where) {
      fill(byId("saved"), status, where && element("span", "wide", where));
      byId("saved").className = isSaved ? "quiet" : "failed";
    }
    if (isSaved) dismiss("storage");
    else if (this.wasSaved) {
      dismiss("replaced"); // It may say that something is kept.
      dismiss("risk");
      notify("storage", NOT_SAVED, ["Download", () => this.download()]);
    }
    this.wasSaved = isSaved;

    if (record.news.length === 0) dismiss("news");
    else {
      const markRead = () => this.store.update((latest) => ({ ...latest, news: [] }));
      const words = ["This homework has been corrected.", ...record.news].join(" ");
      notify("news", words, undefined, markRead);
    }
  }

  /** The second part is shown only where there is room. */
  private status(): [string, string] {
    if (!this.store.isSaved) return ["Not saved", ""];
    if (!isStarted(this.store.record)) return ["", ""];
    return isAtRisk ? ["Saved for now", ""] : ["Saved", " in this browser"];
  }

  private guard(): void {
    if (this.isGuarded || !this.store.isSaved) return;
    this.isGuarded = true;
    guardWork();
  }

  /** For a first visit, or the first since version 1 of the record, which knew no edition. */
  private offerWhatIsMissing(): void {
    const { site } = this;
    const settle = () => {
      dismiss("missing");
      this.store.update((record) => ({ ...record, isSettled: true }));
    };
    const offer = (words: string, label: string, act: () => void) => {
      const accept = () => {
        settle();
        act();
      };
      notify("missing", words, [label, accept], settle);
    };
    const missing = problemsNotIn(this.editor.text, site);
    // Version 1 kept one record for all of a host's homeworks of one title and file.
    const mayBeOurs = ({ id, file }: WorkRecord) => !id && file === site.file;
    if (!isStarted(this.store.record) && otherWorkIfStored(site).some(mayBeOurs)) {
      const words = `This browser has work on a ${site.file} that may be from another homework.`;
      offer(words, "Show it", () => this.listVersions());
    } else if (isStarted(this.store.record) && missing.length > 0) {
      const names = inWords(missing.map(({ name }) => name));
      offer(`Your file has nothing for ${names}, which may be new.`, "Add", () => {
        this.editor.setText(withStubs(this.editor.text, missing, site), true);
      });
    } else {
      settle();
    }
  }

  private replace(listing: string, doing: string): void {
    const text = withEveryFile(listing, this.site.starter, this.site.file);
    const before = this.editor.text;
    if (text !== before) {
      this.store.replace(text, `Before ${doing}`);
      this.show(true);
      this.guard();
      dismiss("replaced");
    }
    if (text !== before && before !== this.site.starter) {
      const undo = () => {
        this.replace(before, "undoing");
        dismiss("replaced");
      };
      const howLong = this.store.isSaved ? "" : " only until you leave this page";
      notify("replaced", `Your code from before ${doing} is kept${howLong}.`, ["Undo", undo]);
    }
    for (const listener of this.replaceListeners) listener();
  }

  private takeImported(record: WorkRecord): void {
    this.store.update(() => this.upToDate(record));
    this.show();
    this.guard();
    for (const listener of this.replaceListeners) listener();
  }

  private async open(files: File[]): Promise<void> {
    if (files[0] && (await isBackup(files[0], this.site)))
      return this.backup.import(onlyOne(files));
    const text = await withOpened(this.editor.text, files, this.site);
    this.replace(text, `opening ${inWords(files.map(({ name }) => name))}`);
  }

  private download(): void {
    downloadWork(this.editor.text, this.site);
  }

  private listVersions(): void {
    this.refresh();
    showVersions(this.site, this.store, (text) => this.replace(text, "restoring"));
  }
}
