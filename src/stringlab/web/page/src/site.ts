/** What a page is told of its assignment and its site: see site.py. */

export interface Site {
  title: string;
  file: string;
  starter: string;
  overview: string;
  /** The version that grades what is handed in, such as "3.11". */
  python: string;
  /** Paths for `addressOf`. A course shares `page` and `python` among its assignments. */
  folders: { page: string; python: string; homework: string };
  problems: {
    name: string;
    points: string;
    bonus: boolean;
    oneOf: string;
    statement: string;
    example: string;
  }[];
  handMarked: { name: string; points: string; statement: string }[];
}

/** The full address of a path in the site's data. */
export function addressOf(path: string): string {
  return new URL(path, document.baseURI).href;
}
