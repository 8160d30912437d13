"""Bounded displays for IPython and Jupyter."""
