/** Measures how much of a text an edit takes away. */

/** In characters: about one line of code. */
const LARGE = 40;
const TOO_SMALL_TO_KEEP = 10;

/** The length of the stretch of `before` that is not in `after`, between their shared ends. */
export function replacedLength(before: string, after: string): number {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return before.length - head - tail;
}

/** The length of the lines of `text` that none of the `others` has, at any indentation. */
export function uniqueLength(text: string, others: string[]): number {
  const linesOf = (each: string) => each.split("\n").map((line) => line.trim());
  const elsewhere = new Map<string, number>();
  for (const line of others.flatMap(linesOf)) elsewhere.set(line, (elsewhere.get(line) ?? 0) + 1);
  let length = 0;
  for (const line of linesOf(text)) {
    const count = elsewhere.get(line) ?? 0;
    if (count > 0) elsewhere.set(line, count - 1);
    else length += line.length;
  }
  return length;
}

/** Typing in a long line is no large loss, and nor is indenting or moving a block. */
export function isLargeLoss(before: string, after: string): boolean {
  const large = Math.max(TOO_SMALL_TO_KEEP, Math.min(LARGE, before.length / 2));
  return replacedLength(before, after) >= large && uniqueLength(before, [after]) >= large;
}
