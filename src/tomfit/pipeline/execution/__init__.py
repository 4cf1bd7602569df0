"""Where jobs and tasks run, and how a run is guarded and ended. Nothing here changes a result."""
