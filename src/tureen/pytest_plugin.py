"""`pytest -p tureen.pytest_plugin` runs a test suite with tureen standing in for bs4."""

from tureen import install

install()
