# A job writes to work/NAME/KEY. The key is a hash of all that the files depend on, imported code
# included, so a change gives new names, and Snakemake makes whatever is absent.

SHARDS = [f"work/store/{shard}/trials.parquet" for shard in RUN.shards]


wildcard_constraints:
    key="[0-9a-f]+",
    part=r"\d+-\d+",


def folder_of(analysis):
    """An analysis that does not apply has no key, and nothing asks for its files."""
    return f"work/{analysis}/{RUN.keys.get(analysis, 'unused')}"


def outputs_of(analysis):
    """Name all that an analysis writes."""
    names = RUN.results.get(analysis, RUN.tables[analysis]) + RUN.for_report.get(analysis, [])
    return [f"{folder_of(analysis)}/{name}" for name in names]


def table(name):
    """Name a table, in the folder of the analysis that writes it."""
    (analysis,) = [owner for owner, files in RUN.tables.items() if f"{name}.parquet" in files]
    return f"{folder_of(analysis)}/{name}.parquet"


def files_in(names_by_analysis):
    return [
        f"{folder_of(analysis)}/{name}"
        for analysis, names in names_by_analysis.items()
        for name in names
    ]


def every_case(rule, files):
    """Name these files for each of the rule's keys."""
    return [f"work/{rule}/{key}/{file}" for key in RUN.cases.get(rule, []) for file in files]


def parts_of(rule, key, file):
    """Name this file for each job into which one workload is cut."""
    return [f"work/{rule}/{key}_{part}/{file}" for part in launch.sizing.parts(rule, key)]


def every_part(rule, file):
    keys = RUN.workloads.get(rule, [])
    return lambda wildcards: [path for key in keys for path in parts_of(rule, key, file)]


def threads_of(rule):
    return lambda wildcards: launch.sizing.threads(rule)


def users_files():
    """Snakemake would take braces in a file's name for wildcards. The keys cover such a file too."""
    paths = [source["path"] for source in RUN.sources]
    return [path for path in paths if not set(path) & set("{}")]


def shards_of_part(wildcards):
    first, stop = map(int, wildcards.part.split("-"))
    return ancient(SHARDS[first:stop])


def fitted_players(wildcards):
    """Only a design that copies the fitted players waits for the fits."""
    keys = RUN.cases["recover"][wildcards.key]["fitted_players"]
    return ancient([f"work/describe/{key}/recorded.json" for key in keys])


def simulated_fits(rule):
    return lambda wildcards: parts_of(
        "recover", RUN.cases[rule][wildcards.key]["workload"], "summary.json"
    )
