"""Synthetic grey figures with known panels and letters, drawn from nothing but random numbers."""
