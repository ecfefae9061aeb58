/** Asks a site's host for a page. The page and its service worker both use this. */

export type Trouble = "unreachable" | "slow" | "sign-in" | "missing";
export type Answer = { response: Response; html: string } | { trouble: Trouble };

/** With this in its address, a page comes from the host and never from the stored copy. */
export const FRESH = "fresh";
const MARK = /<meta name="?generator"? content="stringlab web/;

/** Anything but a page of ours is trouble, though it comes with the status 200. */
export async function askHost(url: string, patienceMs: number): Promise<Answer> {
  const signal = AbortSignal.timeout(patienceMs);
  try {
    const response = await fetch(url, { cache: "no-cache", signal });
    const html = await response.clone().text();
    if (response.ok && MARK.test(html)) return { response, html };
    const isLocked = response.redirected || response.status === 401 || response.status === 403;
    return { trouble: isLocked ? "sign-in" : "missing" };
  } catch {
    if (signal.aborted) return { trouble: "slow" };
    // A redirect to another host's sign-in fails just as a lost connection does.
    const first = await fetch(url, { cache: "no-cache", redirect: "manual", signal }).catch(
      () => {},
    );
    return { trouble: first?.type === "opaqueredirect" ? "sign-in" : "unreachable" };
  }
}

/** The name of the cache that holds a version of the site at `home`. */
export function cacheName(home: string, version: string): string {
  return `stringlab ${home} ${version}`;
}
