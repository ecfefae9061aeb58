/** What a page is told of its assignment and its site: see static_site.py. */

/** What every page of a site knows of an assignment. */
export interface Listing {
  id: string;
  /** Stands for the site's path on the local server, where every site has the same one. */
  localPlace: string | null;
  title: string;
  file: string;
  page: string;
  /** It changes when the homework is corrected. */
  edition: string;
  /** The hashes of editions.py. */
  editions: Record<string, string>;
  problemNames: string[];
}

/** What every page knows of its site. A course's index knows only this. */
export interface Course {
  version: string;
  /** The title of the index, or null if the site is one assignment's page. */
  course: string | null;
  /** The version that grades what is handed in, such as "3.11". */
  python: string;
  /** The version that the page runs. */
  runtime: string;
  assignments: Listing[];
}

/** What an assignment's page knows. */
export interface Site extends Listing, Course {
  /** A listing. */
  starter: string;
  /** Those to hand in that are not text. */
  otherFiles: string[];
  overview: string;
  /** Paths for `addressOf`. A course shares all but the last two among its assignments. */
  folders: { page: string; python: string; grader: string; homework: string; libraries?: string };
  /** Its path, or "" if the terminal needs none. */
  pack: string;
  givenFiles: string[];
  problems: {
    name: string;
    /** Its name and its aliases. */
    names: string[];
    file: string;
    /** Why the page does not even run it, or "" if it does. */
    whyUnjudged: string;
    points: string;
    bonus: boolean;
    oneOf: string;
    statement: string;
    example: string;
    /** Its part of the starter, with the name that each piece defines. */
    stub: { name: string; code: string }[];
  }[];
  handMarked: { name: string; points: string; statement: string }[];
}

/** The full address of a path in the site's data. */
export function addressOf(path: string): string {
  return new URL(path, document.baseURI).href;
}
