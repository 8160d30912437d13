"""XPath, evaluated by lxml on a mirror of the tree."""

from tureen._xpath._evaluate import evaluate

__all__ = ["evaluate"]
