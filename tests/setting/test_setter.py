import pytest
from support import BANK

from grader.problems.dice import OutOfTime
from grader.setting.setter import Setter
from grader.setting.spec import read_spec

SPEC = read_spec({"problems": [{"kind": "line"}]}, BANK)


def test_a_setter_gives_up_when_its_time_is_out():
    with pytest.raises(OutOfTime):
        Setter(SPEC, "seed", seconds=-1).problem(1)


def test_a_time_limit_does_not_change_the_numbers():
    assert Setter(SPEC, "seed", seconds=3600).problem(1) == Setter(SPEC, "seed").problem(1)
