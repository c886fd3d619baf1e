"""The real settings, on a data folder of this process's own.

Set TEST_DATABASE_URL and TEST_REDIS_URL to test on PostgreSQL and Redis. The usual variables are
ignored, so that tests can never touch a lab's data.
"""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("GLINT_")]:
    del os.environ[name]
os.environ["GLINT_DATA_DIR"] = folder = tempfile.mkdtemp(prefix="glint-test-")
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = ""
if redis := os.environ.get("TEST_REDIS_URL"):
    os.environ["REDIS_URL"] = f"{redis}/{os.environ.get('PYTEST_XDIST_WORKER', 'gw0')[2:]}"
atexit.register(shutil.rmtree, folder, ignore_errors=True)

from webapp.settings import *  # noqa: E402, F403
from webapp.settings import DATA_DIR, DATABASES  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # A file, as threads and forked workers can't share a database in memory.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
