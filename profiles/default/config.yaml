# Snakemake reads this whenever it runs the Snakefile beside this folder.

# A change of settings or code changes a file's name, so no record of how it was made is needed.
rerun-triggers: [mtime]
drop-metadata: true
# tomfit's own lock ends with its process, and damaged work is removed before a run. So a killed
# run needs neither --unlock nor --rerun-incomplete.
nolock: true
ignore-incomplete: true
# The default starts a solver for each choice of jobs.
scheduler: greedy
# A rule only hands its job to another process, for which it needs no Snakemake of its own.
force-use-threads: true
