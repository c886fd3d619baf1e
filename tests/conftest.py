from glint.parallel import limit_threads

# Before NumPy loads: tests fork workers, and run side by side.
limit_threads()

pytest_plugins = ["tests.lab", "tests.portal", "tests.browsing", "tests.whole.site"]


def pytest_addoption(parser):
    parser.addoption(
        "--packaging", action="store_true", help="also build and install the wheel (downloads)"
    )
