"""What the Snakefile and its jobs need beside Snakemake."""
