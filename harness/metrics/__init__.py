"""Judge a graph against a reference: its structure, and what an audit built on it would say."""

import lazy_loader

# The names in `__init__.pyi` are imported on first use, since pandas and scipy are slow to load.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
