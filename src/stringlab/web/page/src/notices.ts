/** Messages under the header. Each topic has at most one. */
import { button, byId, element } from "./dom";

const shown = new Map<string, HTMLElement>();

export function notify(topic: string, words: string, action?: [string, () => void]): void {
  if (shown.get(topic)?.firstChild?.textContent === words && !action) return;
  dismiss(topic);
  const notice = element(
    "div",
    "notice",
    element("p", "", words),
    action && button(...action),
    button("Dismiss", () => dismiss(topic), "plain"),
  );
  shown.set(topic, notice);
  byId("notices").append(notice);
}

export function dismiss(topic: string): void {
  shown.get(topic)?.remove();
  shown.delete(topic);
}
