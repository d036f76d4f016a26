import pytest

from rlradio.research.deep.training import set_stage, train_agent
from tests.support.deep import QUICK, make_sessions


@pytest.fixture(scope="session")
def stage():
    return set_stage(*make_sessions().split(QUICK.seed), QUICK)


@pytest.fixture(scope="session")
def model(stage):
    return train_agent(stage, QUICK)
