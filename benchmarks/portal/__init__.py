"""Timings of the running portal. They use synthetic images, drawn with seeds of their own."""
