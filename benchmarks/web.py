"""The page in Chromium, against a bare Pyodide and against the command line."""

import gzip
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from stringlab.web.toolchain import built_parts, runtime_for
from tests.web.browser import chromium, open_code, static_host

from .check import CORRECT_SAMPLES
from .measure import STRINGLAB, Scorecard, command, seconds

ENDLESS = CORRECT_SAMPLES[0].parents[1] / "feedback/infinite_while.py"
RIGHT_BUT_SLOW = CORRECT_SAMPLES[0].parents[1] / "verdicts/cubic.py"
BARE_WORKER = """import {loadPyodide} from './pyodide.mjs';
(await loadPyodide()).runPython('1'); postMessage(1);"""
BARE_PAGE = """<script>window.booted = new Promise((done) => {
  new Worker('worker.js', {type: 'module'}).onmessage = () => done(performance.now()) })</script>"""
# Timed inside the page, so that the driver's own delays do not count.
WATCH_BOOT = """window.booted = new Promise((done) => new MutationObserver(() => {
  if (document.querySelector('.cm-content')) window.typable ??= performance.now();
  if (document.getElementById('status')?.textContent === 'Ready') done(performance.now());
}).observe(document, {childList: true, subtree: true}))"""
TIME_CHECK = """() => new Promise((done) => {
  const start = performance.now(), results = document.getElementById('results');
  new MutationObserver(() => results.ariaBusy === 'false' && done(performance.now() - start))
    .observe(results, {attributes: true});
  document.getElementById('check').click();
})"""


def first_visit(browser: Browser, address: str, script: str = "") -> tuple[Page, float]:
    """Open a page with nothing cached, and return it with the seconds until Python is ready."""
    page = browser.new_page(service_workers="block")
    page.add_init_script(script)
    page.goto(address)
    return page, page.evaluate("window.booted") / 1000


def check_ratio(page: Page, file: Path, rounds: int) -> float:
    """Return the median time of a file's check on the page, over its time on the command line."""
    open_code(page, file.read_text("utf-8"))
    in_terminal = partial(subprocess.run, [*STRINGLAB, "check", file], capture_output=True)
    ratios = []
    for _ in range(rounds):
        page_seconds = page.evaluate(TIME_CHECK) / 1000
        ratios.append(page_seconds / seconds(in_terminal))
    return float(median(ratios))


def write_bare_site(folder: Path) -> None:
    """Write a page that only starts Pyodide, to compare ours with."""
    runtime = runtime_for("{}.{}".format(*sys.version_info))
    installs = built_parts(runtime, print).parent.glob("packages-*")
    newest = max(installs, key=lambda path: path.stat().st_mtime)
    shutil.copytree(newest / f"node_modules/pyodide-{runtime}", folder)
    (folder / "worker.js").write_text(BARE_WORKER)
    (folder / "index.html").write_text(BARE_PAGE)


if __name__ == "__main__":
    card = Scorecard()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        for name, flags in ("site", []), ("newest", ["--python", "3.14"]):
            command([*STRINGLAB, "web", "--out", str(root / name), *flags])()
        write_bare_site(root / "bare")
        files = (path for path in (root / "site").rglob("*") if path.is_file())
        size = sum(len(gzip.compress(path.read_bytes())) for path in files)
        boot_ratios = []
        typing_ratios = []
        with static_host(root) as host, chromium() as browser:
            for _ in range(5):
                bare, bare_ready = first_visit(browser, f"{host.address}/bare/")
                bare.close()
                page, ready = first_visit(browser, f"{host.address}/site/", WATCH_BOOT)
                boot_ratios.append(ready / bare_ready)
                typing_ratios.append(page.evaluate("window.typable") / 1000 / ready)
                page.close()
            page = first_visit(browser, f"{host.address}/site/", WATCH_BOOT)[0]
            checks = [check_ratio(page, file, rounds=5) for file in CORRECT_SAMPLES]
            slow = check_ratio(page, RIGHT_BUT_SLOW, rounds=3)
            endless = check_ratio(page, ENDLESS, rounds=3)
            page.close()
            page = first_visit(browser, f"{host.address}/newest/", WATCH_BOOT)[0]
            newest = [check_ratio(page, file, rounds=5) for file in CORRECT_SAMPLES]
    card.at_most("time until one can type / until Python is ready", median(typing_ratios), 0.5)
    card.at_most(
        "time until the first check can run / a bare Pyodide boot", median(boot_ratios), 1.5
    )
    card.at_most("a check of the median correct sample / the command line's", median(checks), 1.5)
    card.at_most("the same on a site of Python 3.14", median(newest), 1.5)
    card.at_most("a right file that computes for seconds / the command line's", slow, 1.5)
    card.at_most("an endless loop / the command line's", endless, 2)
    card.at_most("the whole site under gzip, in MB", size / 1e6, 8.5)
    card.finish()
