"""What each stored fit depends on, and so its key. Nothing else may enter, or work is redone."""

from typing import Any

from tomfit.fingerprints import fingerprint, source_fingerprint
from tomfit.pipeline.config import Config
from tomfit.pipeline.folder import FORMAT_VERSION
from tomfit.pipeline.recovery.designs import Design, Generator
from tomfit.pipeline.recovery.settings import FITTED
from tomfit.strategies.strategy import Strategy

# Snakemake cannot see a change in imported code, so keys cover the code behind them.
_PLAY_CODE = ("compiled.py", "games", "strategies", "play")
_FIT_CODE = (*_PLAY_CODE, "inference/evidence", "inference/intervals.py", "pipeline/dask_tasks.py")
_RECORDED_CODE = ("data/units.py", "pipeline/fitting.py", "pipeline/stages/fit.py")
_SIMULATED_CODE = (
    "validation/worlds.py",
    "pipeline/recovery/casting.py",
    "pipeline/recovery/recorded.py",
    "pipeline/stages/combine.py",
    "pipeline/stages/recover.py",
)


def recorded_key(config: Config, shard: str, player: str, strategy: Strategy) -> str:
    return fingerprint(source_fingerprint(*_RECORDED_CODE), shard, player, _fit(config, strategy))


def simulated_keys(
    config: Config, design: Design, generator: Generator, data: object
) -> dict[str, Any]:
    """Return the keys of a generator's fits and posteriors, for each reading of Eq. 8.

    `data` stands for whatever the design takes from the recorded players.
    """
    study = design.study
    opponents = [
        FITTED if entry == FITTED else (_player(config.strategy(entry)), fixed)
        for entry, fixed in design.opponent.entries
    ]
    world = fingerprint(
        source_fingerprint(*_SIMULATED_CODE),
        (config.seed, design.rounds, study.blocks, study.role, design.noise, data),
        (_player(generator.strategy), generator.fixed, design.parameters == FITTED, opponents),
    )
    keys: dict[str, Any] = {"fits": {}, "posteriors": {}}
    for reading in design.readings:
        fits = {one.name: fingerprint(world, _fit(config, one)) for one in config.read_as(reading)}
        own = fits.get(generator.strategy.name) if generator.strategy.parameters else None
        keys["fits"][reading] = list(fits.values())
        keys["posteriors"][reading] = own and fingerprint(own, "posteriors")
    return keys


def _player(strategy: Strategy) -> object:
    priors = {name: repr(parameter.prior) for name, parameter in strategy.parameters.items()}
    return strategy.name, strategy.variant, priors


def _fit(config: Config, strategy: Strategy) -> object:
    game = [(seat.actions, seat.payoffs.tolist()) for seat in config.built_game.seats]
    grid = [(name, parameter.points) for name, parameter in strategy.parameters.items()]
    code = FORMAT_VERSION, source_fingerprint(*_FIT_CODE)
    return code, config.built_game.roles, game, _player(strategy), grid, config.tolerance
