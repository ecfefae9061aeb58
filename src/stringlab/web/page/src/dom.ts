type Child = Node | string | false | null | undefined;

/** Strings become text nodes, so a learner's text can never become markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  fill(made, ...children);
  return made;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function button(label: string, onClick: () => void, className = ""): HTMLButtonElement {
  const made = element("button", className, label);
  made.addEventListener("click", onClick);
  return made;
}

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

/** Labelled values, leaving out those that are empty. */
export function facts(rows: [string, Child][]): HTMLDListElement {
  const filled = rows.filter(([, value]) => value);
  const cells = filled.flatMap(([label, value]) => [
    element("dt", "", label),
    element("dd", "", value),
  ]);
  return element("dl", "facts", ...cells);
}

/** Bring something new into view, and to a screen reader's attention. */
export function present(target: HTMLElement): void {
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "nearest" });
}
