"""Snakemake's own command, as `tomfit run` starts it."""

from tomfit.workflow.garbage import lasting_objects

if __name__ == "__main__":
    with lasting_objects():
        from snakemake.cli import main
    main()
