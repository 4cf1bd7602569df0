"""Read a config from YAML, with line numbers for whatever is wrong in it."""

from pathlib import Path

from ruamel.yaml import (
    YAML,
    MappingNode,
    Node,
    SafeConstructor,
    ScalarNode,
    SequenceNode,
    YAMLError,
)
from ruamel.yaml.error import MarkedYAMLError

from tomfit.errors import TomfitError
from tomfit.pipeline.config import Config
from tomfit.settings.faults import Place, validated
from tomfit.settings.fields import WrittenFloat, WrittenInt
from tomfit.strategies.library import Library


class _KeepsSpelling(SafeConstructor):
    def number(self, node: ScalarNode) -> WrittenInt | WrittenFloat:
        is_whole = str(node.tag).endswith("int")
        value = (
            WrittenInt(self.construct_yaml_int(node))
            if is_whole
            else WrittenFloat(self.construct_yaml_float(node))
        )
        value.text = node.value
        return value


_KeepsSpelling.add_constructor("tag:yaml.org,2002:int", _KeepsSpelling.number)
_KeepsSpelling.add_constructor("tag:yaml.org,2002:float", _KeepsSpelling.number)
_KeepsSpelling.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_yaml_str)


def load_config(path: Path, plan_only: bool = False) -> Config:
    try:
        raw = path.read_bytes()
        reader = YAML(typ="safe", pure=True)
        reader.Constructor = _KeepsSpelling
        values = reader.load(raw)
    except OSError as error:
        raise TomfitError(f"{path}: {error.strerror}.\nGive the path of a YAML config.") from None
    except MarkedYAMLError as error:
        line = (error.problem_mark or error.context_mark).line + 1
        raise TomfitError(
            f"{path}, line {line}: {error.problem}.\n"
            "Check the indentation, brackets and quotes, and that no key is repeated."
        ) from None
    except (YAMLError, ValueError, TypeError):
        raise TomfitError(f"{path}: this is not YAML text.\nSave the config as UTF-8.") from None
    if not isinstance(values, dict):
        raise TomfitError(
            f"{path}, line 1: this is not a config.\n"
            "A config is a YAML mapping with at least `data: {path: trials.csv}`."
        )
    if plan_only:
        # The data need not exist yet.
        values = {"plan": {}} | {
            key: values[key]
            for key in values
            if key not in ("data", "recovery", "hierarchy", "report")
        }
    tree = YAML(typ="safe", pure=True).compose(raw)
    return validated(
        Config,
        values,
        lambda place: f"{path}, line {_line_of(tree, place)}, ",
        Library(path.parent),
    )


def _line_of(node: Node, place: Place) -> int:
    line = node.start_mark.line
    for step in place:
        if isinstance(node, SequenceNode) and step in range(len(node.value)):
            node = node.value[step]
            line = node.start_mark.line
        elif isinstance(node, MappingNode):
            for key, value in node.value:
                if key.value == str(step):
                    node, line = value, key.start_mark.line
                    break
    return line + 1
