"""What both analyses share. Imports neither Django nor Celery."""
