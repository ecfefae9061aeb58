"""Every public name has a true example in its docstring, and authors' names explain each option."""

import doctest
import inspect
import re

import pytest

import stringlab
from stringlab import assignment, grading
from stringlab.core import cases
from stringlab.games import mastermind, poker

pytestmark = pytest.mark.varies
MODULES = [stringlab, grading, mastermind, poker, assignment]
ALIASES = {"Args"}  # An alias of a type cannot have a docstring.


@pytest.mark.parametrize(
    ("module", "name"),
    [
        pytest.param(module, name, id=f"{module.__name__}.{name}")
        for module in MODULES
        for name in module.__all__
        if name not in ALIASES
    ],
)
def test_the_examples_of_a_public_name_hold(module, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # An example may write files.
    public = {each: getattr(module, each) for each in module.__all__}
    assert ">>>" in public[name].__doc__
    for test in doctest.DocTestFinder().find(public[name], name, globs=public):
        assert doctest.DocTestRunner(verbose=False).run(test).failed == 0


@pytest.mark.parametrize("module", [assignment, cases])
def test_the_other_examples_of_a_module_hold(module):
    assert doctest.testmod(module, verbose=False).failed == 0


@pytest.mark.parametrize("name", sorted(set(assignment.__all__) - ALIASES - {"AssignmentError"}))
def test_each_parameter_that_an_author_gives_is_explained(name):
    public = getattr(assignment, name)
    explained = re.findall(r"(?m)^    \**(\w+): ", inspect.getdoc(public).partition("Args:")[2])
    assert explained == list(inspect.signature(public).parameters)
