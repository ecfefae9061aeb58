import pytest
from stock import worth


@pytest.fixture
def price():
    return 0.1


def test_near(price):
    assert worth(3, price) == pytest.approx(0.3)
