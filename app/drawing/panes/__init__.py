"""One function per kind of pane. Every file here is imported, so that its `@draws_pane` functions are known."""

import pkgutil
from importlib import import_module

for _module in pkgutil.iter_modules(__path__):
    import_module(f".{_module.name}", __name__)
