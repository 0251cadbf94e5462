"""Runs the command in the arguments, and prints its time, peak memory and output as JSON."""

import json
import resource
import subprocess
import sys
import time

started = time.perf_counter()
output = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE, text=True, check=True).stdout
seconds = time.perf_counter() - started
# macOS counts in bytes, Linux in KiB.
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps({"seconds": seconds, "peakBytes": peak, "output": output}))
