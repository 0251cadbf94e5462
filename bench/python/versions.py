import json
from importlib.metadata import version

print(json.dumps([f"{name} {version(name)}" for name in ("scikit-learn", "polars", "numpy", "numba")]))
