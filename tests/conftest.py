import pytest

HTML_BUILDERS = ["lxml", "html.parser", "html5lib", "turbohtml"]


@pytest.fixture(params=HTML_BUILDERS)
def html_builder(request):
    """The name of each HTML builder in turn."""
    return request.param


@pytest.fixture(params=[*HTML_BUILDERS, "lxml-xml"])
def builder(request):
    """The name of each builder in turn."""
    return request.param
