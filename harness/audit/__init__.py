"""Judge a graph for fairness: the paper's audit, and one that does not rest on the graph."""

import lazy_loader

# The names in `__init__.pyi` are imported on first use, since pandas and scipy are slow to load.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
