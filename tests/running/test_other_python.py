"""Calling a function in another Python."""

import os
import sys
import time
from importlib import import_module

import pytest

from stringlab.running.other_python import CallFailedError, OtherPython


def test_calls_are_answered_in_order_whatever_they_print():
    with OtherPython() as python:
        python.submit(os.write, 1, b"noise")
        assert python.submit(divmod, 7, 2).result() == (3, 1)


def test_an_error_is_told_and_the_process_goes_on():
    with OtherPython() as python:
        with pytest.raises(CallFailedError, match="ZeroDivisionError"):
            python.submit(divmod, 7, 0).result()
        assert python.submit(abs, -1).result() == 1


@pytest.mark.parametrize("stop", [os._exit, sys.exit])
def test_its_death_is_noticed(stop):
    with OtherPython() as python, pytest.raises(CallFailedError, match="with status 3"):
        python.submit(stop, 3).result()


def test_a_slow_call_is_stopped_and_none_delays_the_end():
    with OtherPython() as python, pytest.raises(CallFailedError, match="still running after 0.2"):
        python.submit(time.sleep, 600, seconds=0.2).result()
    with OtherPython() as python:
        python.submit(time.sleep, 600)


def test_it_has_our_path_but_for_what_is_left_out(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text("def one(): return 1")
    monkeypatch.syspath_prepend(tmp_path)
    one = import_module("mine").one
    with OtherPython() as python, OtherPython(leave_out=[tmp_path]) as without:
        assert python.submit(one).result() == 1
        with pytest.raises(CallFailedError):
            without.submit(one).result()
    del sys.modules["mine"]
