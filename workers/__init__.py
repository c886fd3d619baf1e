"""The job runner, one module per kind of job, and the commands that run the portal."""
