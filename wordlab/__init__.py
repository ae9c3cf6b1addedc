"""Wordlab. The Python API is `from wordlab import engine`."""

from pathlib import Path

# A wheel holds app.py, engine and the rest inside this package. A checkout holds them beside it.
_HERE = Path(__file__).resolve().parent
ROOT = _HERE if (_HERE / "engine").is_dir() else _HERE.parent
if ROOT != _HERE:
    __path__.append(str(ROOT))
