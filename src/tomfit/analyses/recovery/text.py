"""What is said of recovery: in the answer, its section, warnings, the terminal and the methods."""

from collections.abc import Iterator

import pandas as pd

from tomfit.analyses.evidence import evidence_methods
from tomfit.analyses.findings import Findings
from tomfit.analyses.group import selection_methods
from tomfit.analyses.methods import with_sources
from tomfit.analyses.recovery import switching_text
from tomfit.analyses.recovery.schemas import SWITCHING_RECOVERY
from tomfit.analyses.recovery.settings import RecoverySettings
from tomfit.analyses.recovery.simulation.courses import STEADY
from tomfit.analyses.recovery.simulation.designs import Design
from tomfit.analyses.recovery.simulation.sweeps import FITTED
from tomfit.analyses.recovery.summary import design_rows
from tomfit.errors import listed
from tomfit.report.phrases import percent, percent_range
from tomfit.tables import Tables

# A strategy is hard to tell from another that takes this share of its simulated players.
_CONFUSED = 0.15
_MOST_DESIGNS_SHOWN = 12


def simulations(design: str) -> str:
    is_usual = design == "as recorded against fitted"
    return "simulations of this design" if is_usual else f'the simulated design "{design}"'


def whose_parameters(config: RecoverySettings, name: str) -> str:
    """Say which parameters a design's players have."""
    design = _design(config, name)
    return _source(design, design.fixes_values)


def _source(design: Design, fixes_values: bool) -> str:
    if design.parameters == FITTED:
        source = "at the parameters that were fitted to yours"
    else:
        source = "drawn from the priors"
    return f"{source}, apart from the values that the config fixes" if fixes_values else source


def _design(config: RecoverySettings, name: str) -> Design:
    return next(design for design in config.designs if name in design.names)


def limits(findings: Findings, design: str) -> list[str]:
    """Say what the design cannot tell apart."""
    tables, sentences = findings.tables, []
    (facts,) = tables["designs"].query("design == @design").itertuples()
    start = f"In {simulations(design)}, the strategy that fits a player best is her true one"
    if _has_copies(tables["designs"].query("design == @design")):
        sentences += [
            f"{start} {percent(facts.fitted_accuracy)} of the time, for players at the parameters "
            "that were fitted to yours.",
            "That is an average in which each strategy counts equally, however rare it is in "
            "your data.",
            f"For players drawn from the priors it is {percent(facts.accuracy)}, and the figures "
            "that follow are for those.",
        ]
    elif pd.notna(facts.accuracy):
        whose = whose_parameters(findings.config, design)
        sentences.append(f"{start} {percent(facts.accuracy)} of the time, for players {whose}.")
    generators = _design(findings.config, design).generators
    true = {generator.label: generator.strategy.name for generator in generators}
    confusion = tables["confusion"].query("design == @design")
    confusion = confusion[confusion["generator"].map(true) != confusion["fitted"]]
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
    if any(verdict.word == "inadequate" for verdict in findings.verdicts.values()):
        sentences.append("All that holds only where the fitted strategies are adequate.")
    return sentences + false_credit(tables, design)


def _has_copies(designs: pd.DataFrame) -> bool:
    """Say whether a design from the priors was repeated at the fitted parameters."""
    return (designs["fitted_accuracy"].notna() & (designs["parameters"] != FITTED)).any()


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


def switching_by_design(findings: Findings) -> list[tuple[str, pd.DataFrame, str]]:
    """Return each design that has switchers, with its rows and what they come to."""
    if SWITCHING_RECOVERY not in findings.tables:
        return []
    found = []
    for name, rows in findings.tables[SWITCHING_RECOVERY].groupby("design", sort=False):
        design = _design(findings.config, name)
        source = _source(design, any(stage.fixed for stage in design.stages))
        used = {stage.strategy.name for each in design.switchers for stage in each.stages}
        unfitted = used - {strategy.name for strategy in findings.config.switching_strategies}
        sentences = switching_text.sentences(rows, simulations(name), sorted(unfitted))
        found.append((name, rows, " ".join([*sentences, f"The players are {source}."])))
    return found


def caveats(findings: Findings) -> Iterator[str]:
    tolerance = findings.config.tolerance
    if tolerance and (findings.tables["designs"]["largest_error"] > tolerance).any():
        yield "Some simulated players' evidence missed the tolerance: see designs.parquet."
    yield from _payoffs_met(findings.config)


def _payoffs_met(config: RecoverySettings) -> Iterator[str]:
    """Say what simulated players played for, if the payoffs differ."""
    by = config.built_game.payoffs_differ_by
    if not by:
        return
    copying = [name for design in config.designs if design.uses_data for name in design.names]
    others = [name for design in config.designs if not design.uses_data for name in design.names]

    def players(names: list[str]) -> str:
        quoted = listed((f'"{name}"' for name in names), 4)
        return f"Simulated players in {quoted}" if copying and others else "Simulated players"

    if copying:
        yield (
            f"{players(copying)} met the payoffs of the recorded players whom they copied, so "
            f"recovery is an average over the {by}s' games."
        )
    if others:
        yield (
            f"{players(others)} had no recorded {by}, and all played for the default payoffs "
            "(game.payoffs, not game.payoffs_by)."
        )


def short_answer(findings: Findings) -> Iterator[str]:
    if SWITCHING_RECOVERY in findings.tables:
        yield from switching_text.in_short(findings.tables[SWITCHING_RECOVERY])


def closing(findings: Findings) -> Iterator[str]:
    """Say how often the design names the right strategy."""
    config, designs = findings.config, findings.tables["designs"]
    if config.data:
        designs = designs[designs["design"].isin(config.recovery_names[:1])]
    designs = designs.dropna(subset="accuracy")
    if designs.empty or len(config.names) == 1:
        return
    right = "the best fit names the right strategy for"
    # Each has as many simulated players, so this is not the share of the user's own.
    average = "averaged over the strategies"
    if len(designs) > 1:
        best = designs.loc[designs["accuracy"].idxmax(), "design"]
        yield (
            f"In {len(designs):,} simulated designs, {right} {percent_range(designs['accuracy'])} "
            f'of players, {average}, and most often in "{best}".'
        )
        return
    design = designs.iloc[0]
    share = f"{percent(design['accuracy'])} of players {whose_parameters(config, design['design'])}"
    if _has_copies(designs):
        share = f"{percent(design['fitted_accuracy'])} of players as noisy as yours"
    is_failed = any(verdict.word == "inadequate" for verdict in findings.verdicts.values())
    premise = ", if they use a fitted one" if is_failed else ""
    yield f"In {simulations(design['design'])}, {right} {share}, {average}{premise}."


def terminal(findings: Findings) -> Iterator[str | pd.DataFrame]:
    designs = findings.tables["designs"]
    studied = designs[designs["design"].isin(findings.config.recovery_names)]
    if len(studied) < 2:  # The short answer has it.
        return
    yield "How often a simulated player's best fit is right, or wrongly has theory of mind."
    rows = design_rows(studied.head(_MOST_DESIGNS_SHOWN), findings.tables)
    yield rows.filter(["simulated design", "strategy right", "theory of mind wrongly credited"])
    if len(studied) > _MOST_DESIGNS_SHOWN:
        yield f"The report has {len(studied) - _MOST_DESIGNS_SHOWN} more designs."


def methods(findings: Findings) -> Iterator[str]:
    config, designs = findings.config, findings.tables["designs"]
    if not config.data:  # Then no other analysis says how players are fitted and compared.
        yield evidence_methods(config.built_strategies, config.tolerance)
        yield selection_methods(config.bms.prior)
    if len(designs) == 1:
        which = simulations(designs["design"].iloc[0])
    else:
        which = f"each of {len(designs)} simulated designs"
    least, most = designs["players"].min(), designs["players"].max()
    players = f"{least:,}" if least == most else f"{least:,} to {most:,}"
    yield f"Recovery was checked by fitting {players} players of known strategies in {which}."
    if len(designs) == 1:
        yield f"They were {whose_parameters(config, designs['design'].iloc[0])}."
    if further := config.further_strategies:
        yield f"The simulations also used {with_sources(further)}."
    yield from _payoffs_met(config)
    if _has_copies(designs):
        yield "Further players were simulated at the posterior means of the recorded ones."
    if len(findings.tables["challenger_credit"]):
        yield "False credit of theory of mind was also measured on challengers from their priors."
    yield from _switching_methods(findings)


def _switching_methods(findings: Findings) -> Iterator[str]:
    config = findings.config
    designs = [design for design in config.designs if design.switchers]
    if not designs:
        return
    totals = findings.tables[SWITCHING_RECOVERY].query("generator == 'all'")
    is_steady = totals["truth"] == STEADY

    def count(is_counted: pd.Series) -> str:
        counts = totals["players"].where(is_counted, 0).groupby(totals["design"]).sum()
        return " to ".join(f"{players:,}" for players in sorted({counts.min(), counts.max()}))

    names = [name for design in designs for name in design.names]
    which = simulations(names[0]) if len(names) == 1 else f"each of {len(names)} designs"
    labels = dict.fromkeys(f'"{each.label}"' for design in designs for each in design.switchers)
    yield (
        f"The detection of switching was checked on {count(~is_steady)} players who switch "
        f"({listed(labels, 6)}) and {count(is_steady)} steady ones in {which}. A player who never "
        "came to switch counted as steady. A strategy that a player took up had learned from the "
        "same rounds as if she had always used it."
    )
    model = config.switching_model
    among = "the strategies or challengers" if model.challengers else "the strategies"
    yield (
        f"They were fitted with a hidden Markov model in which, before each round, a player may "
        f"draw one of {among}, and its parameters, afresh. It was averaged over rates of "
        f"{', '.join(f'{rate:g}' for rate in model.rates)}. Switching counted as found if its "
        "Bayes factor against a rate of 0 was over 3."
    )
