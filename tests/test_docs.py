import doctest
import re
import shlex

import pytest

from tests.helpers import ROOT

pytestmark = pytest.mark.varies
PAGES = "\n".join(path.read_text("utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])


@pytest.mark.parametrize(
    ("command", "output"), re.findall(r"```console\n\$ stringlab (.*)\n([^`]*)```", PAGES)
)
def test_a_command_prints_what_the_docs_show(run, command, output):
    args = [ROOT / word if word.startswith("examples/") else word for word in shlex.split(command)]
    assert run(*args).stdout == output


@pytest.mark.parametrize("session", re.findall(r"```python\n(>>>[^`]*)```", PAGES))
def test_a_python_session_gives_what_the_docs_show(session):
    test = doctest.DocTestParser().get_doctest(session, {}, "docs", None, 0)
    assert doctest.DocTestRunner().run(test).failed == 0


def test_the_design_names_only_what_the_source_has():
    files = [path for path in ROOT.glob("src/stringlab/**/*") if "node_modules" not in path.parts]
    files += ROOT.glob("tests/**/*.py")
    paths = "\n".join(path.as_posix() + "/" * path.is_dir() for path in files)
    texts = (path.read_text("utf-8") for path in files if path.suffix in (".py", ".ts"))
    words = set(re.findall(r"\w+", "\n".join(texts))) | {path.stem for path in files}
    quoted = re.findall(r"`([\w./]+)`", (ROOT / "docs/design.md").read_text("utf-8"))

    def exists(name):
        if name.endswith((".py", ".ts", "/")) or name.startswith("."):
            return f"/{name}" in paths or (ROOT / name).exists()
        return set(name.split(".")) <= words

    assert [name for name in quoted if not exists(name)] == []


def test_each_link_between_the_pages_leads_somewhere():
    for page in ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md"):
        for file, anchor in re.findall(r"\]\(([\w./]*)#?([\w-]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), (page, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in anchors, (page, file, anchor)
