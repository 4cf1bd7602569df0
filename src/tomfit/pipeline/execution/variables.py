"""The environment variables through which a run tells its processes what they need."""

# The file of a finished plan.
PLANNED = "TOMFIT_PLAN"
# The address of the Dask scheduler that takes the tasks.
SCHEDULER = "TOMFIT_SCHEDULER"
# The id of the process that this one must not outlive.
OWNER = "TOMFIT_OWNER"
