"""Article figures: extraction, compound detection and panels."""
