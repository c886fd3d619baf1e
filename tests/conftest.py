from glint.parallel import limit_threads

# Before NumPy loads: tests fork workers, and run side by side.
limit_threads()

pytest_plugins = ["tests.lab", "tests.portal", "tests.browsing"]
