"""Print each test's verdict in each folder given: under its own runner, or else under ours."""

import builtins
import contextlib
import doctest
import importlib
import io
import json
import linecache
import os
import sys
import types
import unittest
from pathlib import Path


def by_unittest():
    suites = unittest.defaultTestLoader.loadTestsFromName("with_unittest")
    names = [test.id().partition(".")[2] for suite in suites for test in suite]
    result = unittest.TestResult()
    suites.run(result)
    failed = [test for test, _ in result.errors + result.failures] + result.unexpectedSuccesses
    ids = [getattr(test, "test_case", test).id() for test in failed]
    for name in names:
        class_error = f"setUpClass (with_unittest.{name.partition('.')[0]})"
        yield name, f"with_unittest.{name}" not in ids and class_error not in ids


def by_pytest():
    import pytest

    passed = {}

    class Plugin:
        def pytest_runtest_logreport(self, report):
            name = ".".join(report.nodeid.partition("[")[0].split("::")[1:])
            passed[name] = passed.get(name, True) and not report.failed

    options = "-q --tb=no --assert=plain -p no:cacheprovider --noconftest".split()
    pytest.main([*options, "-c", os.devnull, "--rootdir=.", "with_pytest.py"], [Plugin()])
    return passed.items()


def doctests():
    found = doctest.DocTestFinder().find(importlib.import_module("shop"))
    return [test for test in found if test.examples]


def by_doctest():
    runner = doctest.DocTestRunner(verbose=False)
    return [(test.name, not runner.run(test).failed) for test in doctests()]


def our_runner(package):
    """Load the runner as a child process does, from the names that it lists."""
    listed = {}
    exec((package / "running/inside/__init__.py").read_text("utf-8"), listed)
    for name in listed["EXECUTOR_MODULES"] + listed["SUITE_MODULES"]:
        module = sys.modules[f"_grader.{name}"] = types.ModuleType(f"_grader.{name}")
        module.__package__ = module.__name__.rpartition(".")[0]
        module.__builtins__ = dict(vars(builtins))
        path = package.joinpath(*name.split(".")).with_suffix(".py")
        exec(compile(path.read_text("utf-8"), path, "exec"), vars(module))
    return module


def by_us(runner, file):
    source = Path(file).read_text("utf-8")
    suites = runner.Suites({file: source}, importlib.import_module("shop"))
    for test in runner.list_tests(file, source):
        yield test.name, not suites.run({"kind": "test", "file": file, "name": test.name})


def doctests_by_us(runner):
    suites = runner.Suites({}, importlib.import_module("shop"))
    for test in doctests():
        case = {"kind": "doctest", "name": test.name, "text": test.docstring}
        yield test.name, not suites.run(case)


def main(package, *folders):
    ways = {"unittest": by_unittest, "pytest": by_pytest, "doctest": by_doctest}
    if package:
        runner = our_runner(Path(package))
        ways = {
            "unittest": lambda: by_us(runner, "with_unittest.py"),
            "pytest": lambda: by_us(runner, "with_pytest.py"),
            "doctest": lambda: doctests_by_us(runner),
        }
    verdicts = {way: [] for way in ways}
    for folder in folders:
        os.chdir(folder)
        sys.path.insert(0, folder)
        for way, run in ways.items():
            for name in "shop", "helper", "with_unittest", "with_pytest":
                sys.modules.pop(name, None)
            linecache.clearcache()
            with contextlib.redirect_stdout(io.StringIO()):
                verdicts[way].append(list(run()))
    print(json.dumps(verdicts))


main(*sys.argv[1:])
