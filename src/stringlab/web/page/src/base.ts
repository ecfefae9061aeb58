/**
 * Points the page at its site's folder, on a host that serves `hw/index.html` as `/hw`, or
 * `hw/hw4.html` as `/hw/hw4/`. It is written into each page, ahead of all that the page fetches.
 */
export {};

const name = document.currentScript?.dataset.page;
const { origin, pathname } = location;
const base = document.createElement("base");
if (name === "index" && !/(\/|\/index|\.(x?html?|php|aspx?))$/i.test(pathname)) {
  base.href = `${origin}${pathname}/`;
} else if (name !== "index" && pathname.endsWith("/")) {
  base.href = "..";
}
if (base.hasAttribute("href")) document.head.append(base);
