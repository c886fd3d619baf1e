"""Run every timing, one after the other: python -m benchmarks [NAME...]

Each also runs alone, with options, as `python -m benchmarks.NAME`.
"""

import subprocess
import sys

TIMINGS = (
    "portal.interfaces",
    "portal.peer",
    "portal.pages",
    "portal.browser",
    "experiment_pages",
    "dataset_pages",
    "file_reading",
    "cascade_features",
    "find_objects",
    "slide_memory",
    "table_one",
    "table_one_scale",
    "layout_speed",
    "articles",
)

failed = []
for name in sys.argv[1:] or TIMINGS:
    print(f"\n## {name}\n", flush=True)
    if subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]):
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
