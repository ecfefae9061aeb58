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
