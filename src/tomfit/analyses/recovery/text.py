"""What is said of recovery: beside the answer, in warnings, in the terminal and in the methods."""

from collections.abc import Iterator

import pandas as pd

from tomfit.analyses.evidence import evidence_methods
from tomfit.analyses.findings import Findings
from tomfit.analyses.group import selection_methods
from tomfit.analyses.recovery.simulation.sweeps import FITTED
from tomfit.analyses.recovery.summary import design_rows
from tomfit.report.phrases import percent
from tomfit.tables import Tables

# A strategy is hard to tell from another that takes this share of its simulated players.
_CONFUSED = 0.15
_MOST_DESIGNS_SHOWN = 12


def simulations(design: str) -> str:
    is_usual = design == "as recorded against fitted"
    return "simulations of this design" if is_usual else f'the simulated design "{design}"'


def limits(tables: Tables, design: str) -> list[str]:
    """Say what the design cannot tell apart."""
    sentences = []
    (facts,) = tables["designs"].query("design == @design").itertuples()
    start = f"In {simulations(design)}, the strategy that fits a player best is her true one"
    if pd.notna(facts.fitted_accuracy):
        sentences.append(
            f"{start} {percent(facts.fitted_accuracy)} of the time, for players at the parameters "
            "that were fitted to yours."
        )
        if facts.parameters != FITTED:
            sentences.append(
                f"For players drawn from the priors it is {percent(facts.accuracy)}, and the "
                "figures that follow are for those."
            )
    elif pd.notna(facts.accuracy):
        whom = (
            "drawn from the priors" if facts.parameters == "prior" else f"with {facts.parameters}"
        )
        sentences.append(f"{start} {percent(facts.accuracy)} of the time, for players {whom}.")
    confusion = tables["confusion"].query("design == @design and generator != fitted")
    worst = confusion[confusion["fitted_given_true"] >= _CONFUSED].nlargest(5, "fitted_given_true")
    mistakes = [
        f"{row.generator} is taken for {row.fitted} ({percent(row.fitted_given_true)})"
        for row in worst.itertuples()
    ]
    sentences.append(
        f"The commonest mistakes: {'; '.join(mistakes)}."
        if mistakes
        else f"No strategy is taken for any one other as often as {_CONFUSED:.0%} of the time."
    )
    return sentences + false_credit(tables, design)


def false_credit(tables: Tables, design: str) -> list[str]:
    if "theory_of_mind" not in set(tables["family_confusion"]["fitted"]):
        return []
    own, challengers = (
        tables[name][(tables[name]["design"] == design) & (tables[name]["generator"] == "all")]
        for name in ("false_credit", "challenger_credit")
    )
    sentences = [
        f"Of simulated players without theory of mind, {percent(share)} are credited with it."
        for share in own["share"].dropna()
    ]
    return sentences + [
        f"Of those who follow a challenger, {percent(row.share)} are credited with it without the "
        f"check of adequacy, and {percent(row.checked_share)} with the check."
        for row in challengers.itertuples()
    ]


def caveats(findings: Findings) -> Iterator[str]:
    tolerance = findings.config.tolerance
    if tolerance and (findings.tables["designs"]["largest_error"] > tolerance).any():
        yield "Some simulated players' evidence missed the tolerance: see designs.parquet."


def terminal(findings: Findings) -> Iterator[str | pd.DataFrame]:
    designs = findings.tables["designs"]
    studied = designs[designs["design"].isin(findings.config.recovery_names)]
    yield design_rows(studied[:_MOST_DESIGNS_SHOWN], findings.tables)
    if (studied["fitted_accuracy"].notna() & (studied["parameters"] == "prior")).any():
        yield "The first share is for players like yours, the others for those from the priors."
    if len(studied) > _MOST_DESIGNS_SHOWN:
        yield f"The report has {len(studied) - _MOST_DESIGNS_SHOWN} more designs."


def methods(findings: Findings) -> Iterator[str]:
    config, designs = findings.config, findings.tables["designs"]
    if not config.data:  # Then no other analysis says how players are fitted and compared.
        yield evidence_methods(config.tolerance)
        yield selection_methods(config.bms.prior)
    if len(designs) == 1:
        which = simulations(designs["design"].iloc[0])
    else:
        which = f"each of {len(designs)} simulated designs"
    least, most = designs["players"].min(), designs["players"].max()
    players = f"{least:,}" if least == most else f"{least:,} to {most:,}"
    yield f"Recovery was checked by fitting {players} players of known strategies in {which}."
    if (designs["fitted_accuracy"].notna() & (designs["parameters"] == "prior")).any():
        yield (
            "Their parameters were drawn from the priors, and further players took the posterior "
            "means of recorded ones."
        )
    if len(findings.tables["challenger_credit"]):
        yield "False credit of theory of mind was also measured on simulated challengers."
