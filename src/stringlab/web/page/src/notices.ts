/** Messages under the header. Each topic has at most one. */
import { button, byId, element } from "./dom";

const shown = new Map<string, HTMLElement>();

/** `onDismiss` is called only if the learner dismisses it. */
export function notify(
  topic: string,
  words: string,
  action?: [string, () => void],
  onDismiss?: () => void,
): void {
  if (shown.get(topic)?.firstChild?.textContent === words && !action) return;
  dismiss(topic);
  const close = () => {
    dismiss(topic);
    onDismiss?.();
  };
  const notice = element(
    "div",
    "notice",
    element("p", "", words),
    element("div", "actions", action && button(...action), button("Dismiss", close, "plain")),
  );
  shown.set(topic, notice);
  byId("notices").prepend(notice);
}

export const isShown = (topic: string) => shown.has(topic);

export function dismiss(topic: string): void {
  const notice = shown.get(topic);
  // Or else the keyboard would be left with nowhere to go on from.
  if (notice?.contains(document.activeElement)) {
    byId("notices").tabIndex = -1;
    byId("notices").focus();
  }
  notice?.remove();
  shown.delete(topic);
}
