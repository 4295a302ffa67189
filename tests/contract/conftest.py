import pytest


@pytest.fixture
def first_tab(request):
    """A contract starts on its topic's tab."""
    return request.getfixturevalue("topic") if "topic" in request.fixturenames else None
