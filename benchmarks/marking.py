"""How long a marker waits for a save and for the next learner, in a class of 1,000.

The real command serves the page to Chromium. The class is that of class_list.py.
"""

import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page

from stringlab.classroom.class_run import grade_class
from stringlab.classroom.run_inputs import GradeOptions
from stringlab.cli.finding import source_of
from tests.web.browser import chromium, served

from .class_list import sample_reports_in_place_of_runs, write_class
from .measure import Scorecard

SIZES = 40, 1000
LEARNERS_MARKED = 30
MOST_SECONDS = 0.25
# From a key's event to the frame that shows its effect.
_TIME_A_KEY = """async (key) => {
  const start = performance.now();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  await queue;
  await new Promise(requestAnimationFrame);
  return (performance.now() - start) / 1000;
}"""


def mark(page: Page) -> dict[str, list[float]]:
    """Mark learners without a pause, so that the results are being written all the while."""
    for key in "r", "?", "Tab", "1", "Enter":
        page.keyboard.press(key)
    seconds: dict[str, list[float]] = {"save": [], "done and next learner": []}
    for _ in range(LEARNERS_MARKED):
        for name, key in zip(seconds, "1n", strict=True):
            seconds[name].append(page.evaluate(_TIME_A_KEY, key))
    return seconds


def main() -> None:
    """Time both classes."""
    card = Scorecard()
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        for size in SIZES:
            write_class(folder := Path(scratch, str(size)), size)
            with sample_reports_in_place_of_runs():
                options = GradeOptions(folder / "roster.csv")
                grade_class(folder / "class", folder / "out", source_of(None, None), options)
            start = time.perf_counter()
            with served(folder / "out") as (address, _):
                print(f"  {size} learners: it opens in {time.perf_counter() - start:.1f} s")
                page = browser.new_page()
                page.goto(address)
                seconds = mark(page)
                start = time.perf_counter()
                page.wait_for_selector("#status:text-is('Saved')")
                print(f"  every file is written {time.perf_counter() - start:.1f} s after that")
                assert f"{LEARNERS_MARKED} of {size} marked" in page.inner_text("#progress")
            for name, times in seconds.items():
                print(f"  {name}: median {statistics.median(times):.3f} s")
                slow = statistics.quantiles(times, n=10)[-1]
                card.at_most(f"{name} at {size}, 9 in 10 / the aim", slow / MOST_SECONDS, 1)
    card.finish()


if __name__ == "__main__":
    main()
