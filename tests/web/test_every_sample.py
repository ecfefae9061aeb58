"""Every sample gets the same report on the page as from `check` under the same Python."""

import json
import runpy
import shutil
import subprocess
import sys
from functools import cache

import pytest

from stringlab.web.toolchain import RUNTIMES
from tests.helpers import ROOT, in_a_browser, needs
from tests.web.browser import static_host
from tests.web.conftest import WATCH_JOBS, check, new_context
from tests.web.homeworks import web

pytestmark = in_a_browser
FOLDERS = """tests/samples/correct tests/samples/feedback tests/samples/verdicts examples/class
examples/learner"""
SAMPLES = {
    f"{path.parent.name}/{path.stem}": path.read_text("utf-8")
    for path in [
        ROOT / "examples/hw3b.py",
        *(p for f in FOLDERS.split() for p in sorted((ROOT / f).glob("*.py"))),
    ]
}
WRONG = {
    path: list(runpy.run_path(str(path))["WITNESSES"])
    for path in sorted((ROOT / "tests/samples/wrong").glob("*.py"))
}
for path, variants in WRONG.items():
    for variant in variants:
        SAMPLES[f"{path.stem}/{variant}"] = f"{path.read_text('utf-8')}{path.stem} = {variant}\n"
FREEZES = "verdicts/orphan_after_hup"
"""One operation takes hours. In a browser, that cannot be told from being slow there."""
AT_THE_STACKS_LIMIT = "funDecode2/wrong_recursion_too_deep"
"""The shortest input that is too deep depends on a frame or two of the grader's own."""
BATCHES = 4
# The library needs no package, so any Python can run it from the clone.
CHECK_ALL = """
import json, sys
sys.path.insert(0, sys.argv[1])
from stringlab.grading import check
from stringlab.reports.json_report import as_json
for file in sys.argv[2:]:
    print(json.dumps(json.loads(as_json(check(file)))), flush=True)
"""


def python_of(runtime):
    is_ours = runtime == "{}.{}".format(*sys.version_info)
    marks = [] if is_ours else [needs(f"python{runtime}")]
    return pytest.param(
        runtime, sys.executable if is_ours else f"python{runtime}", marks=marks, id=runtime
    )


@pytest.fixture(scope="module")
def site_of(tmp_path_factory):
    @cache
    def build(runtime):
        web("--out", folder := tmp_path_factory.mktemp("site"), "--python", runtime)
        return folder

    return build


def without_names(report):
    return {key: value for key, value in report.items() if key not in ("file", "python")}


@pytest.mark.parametrize("batch", range(BATCHES))
@pytest.mark.parametrize(("runtime", "python"), [python_of(RUNTIMES[0]), python_of(RUNTIMES[-1])])
def test_the_page_and_the_terminal_agree(browser, site_of, tmp_path, runtime, python, batch):
    samples = dict(list(SAMPLES.items())[batch::BATCHES])
    files = [tmp_path / str(number) / "hw3b.py" for number in range(len(samples))]
    for file, source in zip(files, samples.values(), strict=True):
        file.parent.mkdir()
        file.write_text(source, "utf-8")
    command = [shutil.which(python), "-c", CHECK_ALL, ROOT / "src", *files]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    with static_host(site_of(runtime)) as host, new_context(browser, host) as context:
        context.add_init_script(WATCH_JOBS)
        page = context.new_page()
        page.goto("/")
        for (name, source), line in zip(samples.items(), lines, strict=True):
            status = check(page, source)
            report = page.evaluate("answer.report")
            assert report["python"].startswith(runtime)
            expected = json.loads(line)
            if name == FREEZES:
                assert "cannot judge" in status
            elif name == AT_THE_STACKS_LIMIT:
                assert report["score"] == expected["score"]
            else:
                assert "judge" not in status, name
                assert without_names(report) == without_names(expected), name
