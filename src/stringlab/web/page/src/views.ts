/** A narrow screen shows either the problems or the work, and gives most room to one part of that. */
import { byId } from "./dom";
import { notePlace } from "./place";

type Part = "brief" | "editor" | "results" | "screen";

export function isNarrow(): boolean {
  return getComputedStyle(byId("views")).display !== "none";
}

/** Show the work, with room for the part in which an action has its result. */
export function attendTo(part: Part): void {
  showView("code");
  byId("writing").dataset.attention = part;
  byId<HTMLDetailsElement>("brief").open = part === "brief";
}

export function wireViews(): void {
  for (const tab of byId("views").querySelectorAll("button")) {
    tab.addEventListener("click", () => showView(tab.dataset.view ?? ""));
  }
  byId("editor").addEventListener("keydown", (event) => {
    if (event.key.length === 1) byId("writing").dataset.attention = "editor";
  });
  // Only once a click is over, as what moves under a finger would be missed.
  for (const part of ["editor", "results", "screen"] as const) {
    byId(part).addEventListener("click", (event) => {
      const isLineLink = (event.target as Element).matches(".link");
      byId("writing").dataset.attention = isLineLink ? "editor" : part;
    });
  }
}

export function showView(view: string): void {
  notePlace({ view });
  document.body.dataset.view = view;
  for (const tab of byId("views").querySelectorAll("button")) {
    tab.setAttribute("aria-pressed", String(tab.dataset.view === view));
  }
}
