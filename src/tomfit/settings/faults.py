"""Turn what pydantic finds wrong with settings into messages that name the setting."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from tomfit.errors import TomfitError, suggestion

Place = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)

_MOST_SHOWN, _MOST_EXPLAINED = 20, 1000


class SettingError(TomfitError):
    """A fault that a check across several settings lays at one of them."""

    def __init__(self, place: Place, problem: str) -> None:
        super().__init__(problem)
        self.place = place


@contextmanager
def blaming(*place: str | int) -> Iterator[None]:
    try:
        yield
    except SettingError:
        raise
    except TomfitError as error:
        raise SettingError(place, str(error)) from None


def validated(
    model: type[Model],
    values: Mapping[str, Any],
    locate: Callable[[Place], str] = lambda _: "",
    context: object = None,
) -> Model:
    """Build the model, or raise one error that lists the faulty settings."""
    try:
        return model.model_validate(values, context=context)
    except ValidationError as error:
        faults: dict[Place, str] = {}
        for detail in error.errors(include_url=False)[:_MOST_EXPLAINED]:
            place, problem = _explain(model, values, detail)
            faults.setdefault(place, problem)
    # Each alternative of a union complains; the one that got furthest is the one that was meant.
    outer = {place[:length] for place in faults for length in range(len(place))}
    deepest = [place for place in faults if place not in outer]
    lines = [f"{locate(place)}{dotted(place)}: {faults[place]}" for place in deepest[:_MOST_SHOWN]]
    if len(deepest) > _MOST_SHOWN:
        lines.append("There are more faults. Mend these first.")
    raise TomfitError("\n".join(dict.fromkeys(lines)))


def _explain(model: type[BaseModel], values: Any, detail: Mapping[str, Any]) -> tuple[Place, str]:
    cause = detail.get("ctx", {}).get("error")
    place = _written_part(values, detail["loc"])
    if isinstance(cause, SettingError):
        return (*place, *cause.place), str(cause)
    if cause is not None:
        return place, str(cause)
    if detail["type"] == "extra_forbidden":
        known = _keys_at(model, place[:-1])
        return place, f"there is no such setting. {suggestion(place[-1], known)}"
    if detail["type"] == "missing" and isinstance(detail["loc"][-1], str):
        return (*place, detail["loc"][-1]), "this setting is required. Add it."
    if detail["type"] == "missing":
        return place, f"{detail['input']!r:.60} is too short. Give all of its entries."
    wanted = detail["msg"].split(" or instance of")[0].replace("valid dictionary", "mapping")
    return place, f"{detail['input']!r:.60} does not fit. {wanted}."


def _written_part(values: Any, location: Place) -> Place:
    """Keep the steps that exist in the input: pydantic adds the names of a union's members."""
    place = []
    for step in location:
        is_index = isinstance(values, list | tuple) and step in range(len(values))
        if is_index or (isinstance(values, Mapping) and step in values):
            place.append(step)
            values = values[step]
    return tuple(place)


def _keys_at(model: type[BaseModel], place: Place) -> list[str]:
    def models_in(annotation: Any) -> list[type[BaseModel]]:
        if isinstance(annotation, type) and issubclass(annotation, BaseModel):
            return [annotation]
        return [found for inner in get_args(annotation) for found in models_in(inner)]

    for step in place:
        if step in model.model_fields:
            model = next(iter(models_in(model.model_fields[str(step)].annotation)), model)
    return list(model.model_fields)


def dotted(place: Place) -> str:
    return ".".join(step for step in place if isinstance(step, str)) or "settings"
