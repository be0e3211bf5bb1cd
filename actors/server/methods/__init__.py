"""What each socket method does. The modules mirror `kind.protocol`, where they are declared."""

from importlib import import_module
from pkgutil import iter_modules

from actors.server.methods.registry import HANDLERS

__all__ = ["HANDLERS"]

for _module in iter_modules(__path__):  # each registers its handlers as it loads
    import_module(f"{__name__}.{_module.name}")
