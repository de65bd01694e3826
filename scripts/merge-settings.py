"""Prints SearXNG's settings.yml with the operator's settings.override.yml laid over it.

Mappings merge key by key and engines by name, as in SearXNG; any other value is replaced.
"""

import sys
from pathlib import Path
from typing import Any

import yaml


def merge(ours: Any, theirs: Any) -> Any:
    if not (isinstance(ours, dict) and isinstance(theirs, dict)):
        return theirs
    return ours | {key: merge(ours.get(key), value) for key, value in theirs.items()}


def load(path: Path) -> dict[str, Any]:
    """Reads a settings file, with its engines keyed by name."""
    try:
        settings = yaml.safe_load(path.read_bytes()) or {}
        return settings | {"engines": {engine["name"]: engine for engine in settings.get("engines") or []}}
    except yaml.YAMLError as error:
        sys.exit(f"{path.name}: {error}")
    except (AttributeError, KeyError, TypeError):
        sys.exit(f"{path.name}: expected a mapping of settings, in which each of the engines has a name")


folder = Path(sys.argv[1])
merged = merge(load(folder / "settings.yml"), load(folder / "settings.override.yml"))
print("# Written by `make up` from settings.yml and settings.override.yml.")
yaml.safe_dump(merged | {"engines": list(merged["engines"].values())}, sys.stdout, sort_keys=False)
