"""The `hierarchy` section of the config: which ordered logits to fit, and how to sample them."""

from importlib.util import find_spec
from itertools import product
from typing import Annotated, Any, Literal, Self, TypedDict

from pydantic import BeforeValidator, Field, model_validator

from tomfit.errors import TomfitError, listed
from tomfit.settings.fields import Section, as_list
from tomfit.settings.limits import MOST_CHAINS, MOST_DRAWS, at_most, check_limit

Belief = Literal["beta", "bayes", "social"]
# Further predictors shift left against right, as in the paper, or change the listening width.
Form = Literal["shift", "width"]
# What each model adds to the belief.
PREDICTORS = {
    1: (),
    2: ("hints",),
    3: ("outcome",),
    4: ("hints", "outcome"),
    5: ("hints", "outcome", "interaction"),
}
_SAMPLER_PACKAGES = ("nutpie", "arviz_stats", "xarray", "h5netcdf", "h5py")
_ONE_OR_MORE = Field(min_length=1), BeforeValidator(as_list)


class FitSpec(TypedDict):
    # Such as social_1 or bayes_4_width. It is safe in a file's name.
    name: str
    belief: Belief
    model: int
    form: Form


class Fits(Section):
    """Every combination of some beliefs, models and forms."""

    beliefs: Annotated[list[Belief], *_ONE_OR_MORE]
    """Any of `beta`, `bayes` and `social`."""
    models: Annotated[list[Annotated[int, Field(ge=1, le=5, strict=True)]], *_ONE_OR_MORE] = [1]
    """Any of the [models 1 to 5](tiger-analysis.md), which differ in what besides the belief bears
    on a choice."""
    forms: Annotated[list[Form], *_ONE_OR_MORE] = ["shift"]
    """How further predictors act: they `shift` the choice towards one door, as in the paper, or
    change the `width` of the range in which she listens."""

    @property
    def combinations(self) -> list[tuple[Belief, int, Form]]:
        # Repeats go first, since they would multiply.
        beliefs, models = dict.fromkeys(self.beliefs), dict.fromkeys(self.models)
        return list(product(beliefs, models, dict.fromkeys(self.forms)))


class Hierarchy(Section):
    fits: Annotated[list[Fits], *_ONE_OR_MORE] = [
        Fits(beliefs=["beta"]),
        Fits(beliefs=["bayes", "social"], models=[1, 2, 3, 4, 5]),
    ]
    """Each entry gives all its combinations. By default `beta` 1, and `bayes` and `social` 1 to
    5."""
    chains: Annotated[int, Field(ge=2, strict=True), at_most(MOST_CHAINS, "chains")] = 4
    """How many independent runs the sampler makes. The check that they agree, R-hat, needs at least
    two."""
    draws: Annotated[int, Field(ge=50, strict=True)] = 1000
    """How many draws are kept from each chain."""
    warmup: Annotated[int, Field(ge=50, strict=True)] = 400
    """How many draws are left out at the start of each chain."""
    target_accept: Annotated[float, Field(ge=0.5, lt=1, strict=True)] = 0.85
    """How cautiously the sampler steps. Raise it towards 1 if the report warns of divergences."""

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        larger = "draws" if self.draws >= self.warmup else "warmup"
        total = self.chains * (self.draws + self.warmup)
        check_limit((larger,), total, MOST_DRAWS, "draws (chains x draws and warmup)")
        return self

    def specs(self) -> list[FitSpec]:
        """List the fits, each once.

        >>> both = Fits(beliefs="social", models=[1, 2], forms=["shift", "width"])
        >>> [spec["name"] for spec in Hierarchy(fits=both).specs()]
        ['social_1', 'social_2', 'social_2_width']
        """
        specs = [_spec(*combination) for fits in self.fits for combination in fits.combinations]
        return list({spec["name"]: spec for spec in specs}.values())

    @property
    def sampling(self) -> dict[str, Any]:
        """Return the settings on which one fit depends: adding another leaves them the same."""
        return self.model_dump(exclude={"fits"})


def _spec(belief: Belief, model: int, form: Form) -> FitSpec:
    # Without further predictors the two forms are one model.
    form = form if PREDICTORS[model] else "shift"
    name = f"{belief}_{model}" + ("_width" if form == "width" else "")
    return {"name": name, "belief": belief, "model": model, "form": form}


def require_sampler() -> None:
    """Refuse to go on without the optional packages, which this does not import."""
    if absent := [name for name in _SAMPLER_PACKAGES if find_spec(name) is None]:
        raise TomfitError(
            f"The hierarchical fits need packages that are not installed: {listed(absent)}.\n"
            "In tomfit's checkout, run `uv sync --extra tiger` or `pip install '.[tiger]'`. "
            "To go without these fits, set `hierarchy: false`."
        )
