"""What `--dry-run` counts for switching beside the filter, which it times."""

from tomfit.analyses.switching.settings import SwitchingSettings
from tomfit.data.units import POPULATION
from tomfit.report.spreadsheets import MOST_ROWS
from tomfit.store.run import Run

# Measured with the nine strategies in matching pennies.
_SECONDS_A_POPULATION = 0.7
# A row of `switching_rounds` is stored, joined and published, and may be written as CSV twice.
_SECONDS_A_ROW, _BYTES_A_ROW = 2e-6, 3 * 30
_SECONDS_A_CSV_ROW, _BYTES_A_CSV_ROW = 1e-5, 2 * 105
# A round of the averaged regressors, in the same way.
_SECONDS_TO_AVERAGE, _BYTES_AN_AVERAGE = 2.5e-4, 900


def gathering_cost(config: SwitchingSettings, run: Run) -> tuple[float, float]:
    assert config.data is not None
    rows = _rounds(config, run) * len(config.switching_strategies)
    in_csv = rows if rows <= MOST_ROWS else 0
    sets = {*zip(*(run.overview[key] for key in POPULATION[1:]), strict=True)}
    seconds = _SECONDS_A_POPULATION * len(sets) * len(config.data.players)
    return (
        seconds + _SECONDS_A_ROW * rows + _SECONDS_A_CSV_ROW * in_csv,
        _BYTES_A_ROW * rows + _BYTES_A_CSV_ROW * in_csv,
    )


def averaging_cost(config: SwitchingSettings, run: Run) -> tuple[float, float]:
    return _SECONDS_TO_AVERAGE * _rounds(config, run), _BYTES_AN_AVERAGE * _rounds(config, run)


def _rounds(config: SwitchingSettings, run: Run) -> int:
    assert config.data is not None
    return sum(run.shards.values()) * len(config.data.players)
