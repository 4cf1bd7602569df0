"""The environment variables through which a run tells its processes what they need."""

# The output folder, when it already holds the run's plan.
PLANNED = "TOMFIT_PLANNED"
# The address of the Dask scheduler that takes the tasks.
SCHEDULER = "TOMFIT_SCHEDULER"
# The id of the process that this one must not outlive.
OWNER = "TOMFIT_OWNER"
