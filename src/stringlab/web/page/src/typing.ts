/** The line on which a running program's input is typed. */
import { button, element } from "./dom";

export interface Typing {
  form: HTMLElement;
  field: HTMLInputElement;
}

/** `onLines` is given each line as it is entered, or null for the end of input. */
export function typingLine(onLines: (lines: (string | null)[]) => void, quit: () => void): Typing {
  const field = element("input");
  Object.assign(field, { autocomplete: "off", autocapitalize: "off", spellcheck: false });
  field.setAttribute("autocorrect", "off");
  field.enterKeyHint = "send";
  field.setAttribute("aria-label", "Input for your program");
  // What stands in the field was typed before the end, so the program reads it first.
  const endInput = () => {
    onLines(field.value ? [field.value, null] : [null]);
    field.value = "";
  };
  const end = button("End input", endInput, "plain");
  const stop = button("Quit", quit, "plain");
  end.type = stop.type = "button";
  const form = element("form", "typing", field, element("button", "", "Enter"), end, stop);

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    onLines([field.value]);
    field.value = "";
    field.focus();
  });
  field.addEventListener("keydown", (event) => {
    if (event.key === "Escape") quit();
    if (event.key !== "d" || !event.ctrlKey) return;
    event.preventDefault();
    endInput();
  });
  // A field of one line would join the lines that are pasted into it.
  field.addEventListener("paste", (event) => {
    const lines = (field.value + event.clipboardData?.getData("text")).split(/\r?\n/);
    if (lines.length < 2) return;
    event.preventDefault();
    field.value = lines.pop() ?? "";
    onLines(lines);
  });
  return { form, field };
}
