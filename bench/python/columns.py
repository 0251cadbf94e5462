from pathlib import Path

import numpy as np


def read_columns(paths):
    """The arrays that writeColumns stored, each file's suffix being its NumPy type."""
    return [np.fromfile(path, dtype=Path(path).suffix[1:]) for path in paths]
