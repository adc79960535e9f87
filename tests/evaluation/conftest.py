import pytest

from tests.evaluation.scripted_model import scripted_model


@pytest.fixture
def model(settings):
    with scripted_model(settings) as scripted:
        yield scripted
