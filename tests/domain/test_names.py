import pytest

from regulars.domain.customers import Customer
from regulars.domain.erasure import Trace


@pytest.mark.parametrize(
    ("name", "is_same", "stays_erased"),
    [
        ("Silva, Ana", True, True),
        ("SILVA Ana", True, True),
        ("Silva, Ana Maria", True, True),
        ("Ana", True, True),
        ("A. Silva", False, True),
        ("Silva, A.", False, True),
        ("Ana S.", False, True),
        ("R. Silva", False, False),
        ("Silva, Rui", False, False),
        ("Alex Silva", False, False),
        ("Maria Ana Silva", False, False),
        ("Ana Costa", False, False),
    ],
)
def test_a_name_is_known_however_it_is_written(name, is_same, stays_erased):
    pair = [Customer(id="1", name="Ana Silva"), Customer(id="2", name=name)]
    for one, other in (pair, pair[::-1]):
        assert one.is_someone_else(other) != is_same
        assert Trace.of(one, "salt").may_be(Trace.of(other, "salt")) == stays_erased
