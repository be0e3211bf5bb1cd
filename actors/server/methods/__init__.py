"""The socket method handlers. The modules mirror `kind.protocol`, which declares the methods."""

from importlib import import_module
from pkgutil import iter_modules

from actors.server.methods.registry import HANDLERS

__all__ = ["HANDLERS"]

for _module in iter_modules(__path__):  # each registers its handlers as it loads
    import_module(f"{__name__}.{_module.name}")
