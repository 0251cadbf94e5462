"""versions.py PACKAGE...: prints each package's name and version, as JSON."""

import json
import sys
from importlib.metadata import version

print(json.dumps([f"{name} {version(name)}" for name in sys.argv[1:]]))
