"""The rule `sample`: one hierarchical fit for each case."""

from importlib.metadata import version

from tomfit.analyses.analysis import Inputs
from tomfit.analyses.job import Job
from tomfit.fingerprints import fingerprint
from tomfit.store.model_code import model_fingerprint
from tomfit.store.run import Case
from tomfit.tiger.hierarchy.fit_folder import DRAWS
from tomfit.tiger.hierarchy.settings import require_sampler
from tomfit.tiger.steps import steps_table

SAMPLER_LIBRARIES = ["nutpie", "arviz-stats"]
# Beside the model code.
SAMPLING_CODE = ("tiger/contexts.py", "tiger/hierarchy", "tiger/pair_means.py", "tiger/steps.py")
# For each step and iteration, from scripts/tiger_replicates.py.
_SECONDS = 4e-7
_MEGABYTES = 5e-6


def sampling_cases(inputs: Inputs) -> dict[str, Case]:
    """Key each fit on what it alone depends on, since sampling is slow."""
    config = inputs.config
    game, hierarchy = config.built_game, config.hierarchy
    require_sampler()
    shared = (
        list(inputs.shards),
        game.identity,
        hierarchy.sampling,
        config.seed,
        model_fingerprint(game, *SAMPLING_CODE),
        [version(name) for name in SAMPLER_LIBRARIES],
    )
    work = len(inputs.trials) * hierarchy.chains * (hierarchy.warmup + hierarchy.draws)
    cost = {"cpu_seconds": work * _SECONDS, "megabytes": work * _MEGABYTES}
    return {
        fingerprint(shared, spec, config.strategy(spec["belief"]).variant): {"fit": spec, **cost}
        for spec in hierarchy.specs()
    }


def sample(job: Job) -> None:
    from tomfit.tiger.hierarchy.fit import run_fit  # It needs the optional packages.

    config, spec = job.config, job.case["fit"]
    steps = steps_table(job.trials(), config.tiger, [spec["belief"]])
    run_fit(steps, spec, config.hierarchy, config.seed, job.output(DRAWS).parent)
