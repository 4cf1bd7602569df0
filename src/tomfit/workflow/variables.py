"""The environment variables through which a run tells its processes what they need."""

# The output folder, once it holds the record of this run.
STARTED = "TOMFIT_STARTED"
# The address of the Dask scheduler that takes the tasks.
SCHEDULER = "TOMFIT_SCHEDULER"
# The rules that --forcerun names, with spaces between them.
FORCED = "TOMFIT_FORCED"
# The id of the process that this one must not outlive.
OWNER = "TOMFIT_OWNER"
