from __future__ import annotations

import io
import unittest
from unittest import mock

import pytest
import shop
from helper import TOTALS
from shop import Basket, SoldOutError, greet, is_free, mean, receipt, total

EVENTS = []


def almostEqual(x, y):
    return abs(x - y) < 1e-9


def testTotal():
    print("Testing total()...", end="")
    prices = [2, 1]
    assert(total(prices) == 3)
    assert prices == [2, 1] and not is_free(1), "changed"
    assert almostEqual(mean([1, 2]), 1.5)
    assert 0 < total([1]) < 2


def test_each_side_once():
    numbers = iter([1, 1, 2])
    assert total([next(numbers)]) == next(numbers)
    assert [n for n in numbers if (last := n)] == [last]


@pytest.fixture(autouse=True)
def noting():
    EVENTS.append("up")
    yield
    EVENTS.append("down")


@pytest.fixture
def basket():
    made = Basket()
    made.add("a")
    return made


@pytest.fixture(scope="module")
def shared():
    return []


@pytest.fixture(params=[[1], [1, 2, 3]])
def prices(request):
    return request.param


@pytest.fixture(scope="module", params=[1, 2])
def size(request):
    return request.param


@pytest.fixture(scope="module")
def ones(size):
    return [1] * size


def test_autouse():
    assert EVENTS[-2:] == ["down", "up"]


def test_shares(shared):
    shared.append(total([1]))


def test_shared(shared):
    assert shared == [1]


def test_params(prices):
    assert total(prices) == sum(prices)


def test_wide_params(ones, size):
    assert total(ones) == size


@pytest.mark.parametrize("prices", [[7]], indirect=True)
def test_indirect(prices):
    assert total(prices) == 7


@pytest.mark.parametrize("extra", (n for n in (0, 1)))
@pytest.mark.parametrize(
    "given, expected",
    [
        *TOTALS,
        pytest.param([1], 9, marks=pytest.mark.xfail),
        pytest.param(0, 0, marks=pytest.mark.skip),
    ],
)
def test_table(given, expected, extra):
    assert total(given + [extra]) == expected + extra


def test_raises():
    with pytest.raises(ValueError, match="no pr") as excinfo:
        mean([])
    assert excinfo.type is ValueError
    assert str(pytest.raises(ValueError, mean, []).value) == "no prices"


def test_approx():
    assert mean([0.1, 0.2]) == pytest.approx(0.15)
    assert {"a": mean([1, 1, 2])} == pytest.approx({"a": 1.33}, abs=0.01)


def test_fail_is_not_caught():
    try:
        if total([1, 2]) != 3:
            pytest.fail("wrong")
    except Exception:
        pass


@pytest.mark.xfail(strict=True, raises=AssertionError)
def test_strict():
    assert total([1, 2]) == 4


@pytest.mark.skipif(True, reason="never")
def test_skipped():
    pytest.fail()


@pytest.mark.skipif("1 > 2", reason="never")
def test_not_skipped():
    assert is_free(1) is False


def test_console(capsys: pytest.CaptureFixture[str], monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "A")
    greet()
    assert capsys.readouterr().out == "Hello, A\n"
    monkeypatch.undo()
    monkeypatch.setattr("sys.stdin", io.StringIO("B\n"))
    monkeypatch.setattr(shop, "LIMIT", 9)
    greet()
    assert capsys.readouterr() == ("Name? Hello, B\n", "")


def test_undone(tmp_path):
    (tmp_path / "a").write_text(str(shop.LIMIT))
    assert (tmp_path / "a").read_text() == "3"


@mock.patch("builtins.print")
def test_mock_and_fixture(printed, basket):
    receipt(basket.items)
    printed.assert_any_call("a", end="")


class TestBasket:
    @pytest.fixture
    def basket(self, basket):
        basket.add(self.item)
        return basket

    @classmethod
    def setup_class(cls):
        cls.free = is_free(0)

    def setup_method(self, method):
        self.item = "b"

    def teardown_method(self):
        assert total([]) == 0

    def test_full(self, basket):
        basket.add("c")
        with pytest.raises(SoldOutError):
            basket.add("d")

    @staticmethod
    def test_static(basket_size=3):
        assert shop.LIMIT == basket_size


@pytest.mark.parametrize("price", [1, 2])
class TestOuter:
    @pytest.fixture
    def nothing(self):
        return 0

    class TestInner:
        def test_free(self, price, nothing):
            assert is_free(nothing) and not is_free(price)


class TestMore(TestBasket):
    def test_more(self):
        assert self.free


class Marked(unittest.TestCase):
    @pytest.fixture(autouse=True)
    def capturing(self, capsys):
        self.capsys = capsys

    @pytest.mark.task(taskno=2)
    def test_task(self):
        receipt(["a"])
        self.assertEqual(self.capsys.readouterr().out, "a\n")

    def test_skip(self):
        pytest.skip("enough")
