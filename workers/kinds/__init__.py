"""One module per kind of job, named as `Job.kind`. Each lists its `STAGES`."""
