# Every rule runs one stage. The plan says what each of its jobs needs.
STAGE = f"{shlex.quote(sys.executable)} -m tomfit.pipeline.stages"


wildcard_constraints:
    key="[0-9a-f]+",


def planned(stage):
    return [path for key in PLAN["jobs"][stage] for path in products(stage, key)]


def needs(stage):
    return lambda wildcards: needed_files(PLAN, stage, wildcards.key)


def spare_cores(stage):
    # Jobs fill the cores first; Dask's threads take what they leave.
    return lambda wildcards: max(1, (workflow.cores or 1) // len(PLAN["jobs"][stage]))
