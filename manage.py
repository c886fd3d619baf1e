#!/usr/bin/env python
"""The same entry point as the `glint` command."""

from glint.cli import main

if __name__ == "__main__":
    main()
