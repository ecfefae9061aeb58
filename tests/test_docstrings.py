"""Every public name has an example in its docstring, and the example is true."""

import doctest

import pytest

import stringlab
from stringlab import grading
from stringlab.games import mastermind, poker

pytestmark = pytest.mark.varies
MODULES = [stringlab, grading, mastermind, poker]


@pytest.mark.parametrize(
    ("module", "name"),
    [
        pytest.param(module, name, id=f"{module.__name__}.{name}")
        for module in MODULES
        for name in module.__all__
    ],
)
def test_the_examples_of_a_public_name_hold(module, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # An example may write files.
    public = {each: getattr(module, each) for each in module.__all__}
    assert ">>>" in public[name].__doc__
    for test in doctest.DocTestFinder().find(public[name], name, globs=public):
        assert doctest.DocTestRunner(verbose=False).run(test).failed == 0
