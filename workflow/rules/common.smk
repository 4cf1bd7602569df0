# Every rule runs one stage, and the plan says what each of its jobs needs. A rule that is not
# local goes to Slurm under --profile. -P keeps files in the folder from standing in for libraries.
STAGE = f"{shlex.quote(sys.executable)} -P -m tomfit.pipeline.stages"


wildcard_constraints:
    key="[0-9a-f]+",


def planned(stage):
    return [path for key in PLAN["jobs"][stage] for path in products(stage, key)]


def needs(stage):
    # A key vouches for a file's content, so its age says nothing.
    return lambda wildcards: [ancient(path) for path in launch.inputs(stage, wildcards.key)]


def log_of(stage):
    return str(job_log(stage, "{key}"))
