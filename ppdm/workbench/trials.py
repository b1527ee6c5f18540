"""One dataset, algorithm, thresholds, sensitive set and seed; and the tidy row that they give."""

import inspect
import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from ppdm.core.patterns import Pattern, Rule, as_patterns, patterns_in
from ppdm.core.thresholds import Thresholds, share, whole_number
from ppdm.core.transactions import REMOVE, Transactions
from ppdm.disk.places import as_path
from ppdm.errors import PpdmError, Unsuited, described, unknown
from ppdm.evaluation.judging import evaluate
from ppdm.evaluation.metrics import READINGS
from ppdm.formats import read, read_patterns
from ppdm.hiding.catalogue import find_algorithm, module_and_name
from ppdm.hiding.external_programs import Program, declares_program, external
from ppdm.hiding.hide import hide
from ppdm.hiding.registry import Algorithm, AlgorithmFunction
from ppdm.hiding.release import Release
from ppdm.hiding.scratch import ProgramTimedOut
from ppdm.quality import Asset, Quality, read_asset
from ppdm.quality.lacks import MEASURES
from ppdm.sources.downloads import DOWNLOADS
from ppdm.sources.draws import draw_patterns, usual_max_items
from ppdm.sources.named import load
from ppdm.workbench.config import GROUPS, OWN_DATA, TRIAL_KEYS, Config

type Row = dict[str, Any]
_UNDESCRIBED = {"dataset.data", "dataset.usual", "sensitive.patterns", "sensitive.named_data_only"}
_OWN_COLUMNS = {*TRIAL_KEYS, *MEASURES, "format_version", "method", "reason", "rows", "run"}
_OWN_COLUMNS |= {"recovered", "candidates"}
_MARGINS = ("support_margin", "confidence_margin")
_LEVELS = ("support", "confidence", "count")
_THRESHOLD_KEYS = (*_LEVELS, "fixed_count", *_MARGINS)
_SENSITIVE_KEYS = ("patterns", "path", "draw", "named_data_only", "support", "confidence")
_DRAW_OPTIONS = tuple(draw_patterns.__kwdefaults__ or ())


def _given(settings: Config) -> Config:
    for key, value in settings.items():
        if isinstance(value, str) and value == "???":
            raise PpdmError(f"The config needs a value for {key}.")
    return {key: value for key, value in settings.items() if value is not None}


def load_dataset(settings: Config, whole: Callable[[str], Transactions] = load) -> Transactions:
    """`whole` loads a download, and may remember it."""
    options = {key: value for key, value in _given(settings).items() if key != "usual"}
    name = options.pop("name")
    if name in DOWNLOADS and options.keys() == {"rows"}:
        return whole(name).head(options["rows"])
    if name not in OWN_DATA:
        return load(name, **options)
    rows = options.pop("rows", None)
    data = options["data"] if name == "memory" else read(as_path(options.pop("path")), **options)
    return data if rows is None else data.head(rows)


@dataclass(frozen=True)
class Trial:
    """A checked config, with its files read. It holds no data, so it is cheap to send."""

    description: Row
    algorithm: str | AlgorithmFunction  # a name if a worker can find it, or else the function
    parameters: dict[str, Any]  # only those that were given
    thresholds: Thresholds
    margins: dict[str, Any]
    sensitive: tuple[Pattern, ...] | Config  # patterns, or how to draw them
    keep: tuple[Pattern, ...]
    asset: Asset | None
    seed: int
    reading: str
    recipient: bool

    @classmethod
    def of(cls, config: Config, data: Transactions) -> Trial:
        given = dict(config["algorithm"])
        if declares_program(given):
            given = {"name": external(**_given(given))}
        algorithm = find_algorithm(name := given.pop("name"))
        parameters = algorithm.settings(given)
        settings = _threshold_settings(config)
        thresholds = Thresholds(**{key: settings[key] for key in _LEVELS})
        thresholds = thresholds.as_count(len(data)) if settings["fixed_count"] else thresholds
        margins = {key: settings[key] for key in _MARGINS}
        thresholds.lowered(**margins)
        if config["reading"] not in READINGS:
            raise unknown("reading", config["reading"], READINGS)
        named: Config = {"name": algorithm.name}
        if isinstance(algorithm.function, Program):
            named |= {"command": algorithm.function.command, "hides": algorithm.hides}
        elif not algorithm.built_in:
            named |= {"module": algorithm.function.__module__, "code": _edition(algorithm.function)}
        checked = config | {"algorithm": named | parameters, "thresholds": settings}
        if (draw := config["sensitive"]).get("max_items") == "auto":  # the row has the real limit
            checked["sensitive"] = draw | {"max_items": usual_max_items(draw.get("share"))}
        return cls(
            description=describe(checked) | {"rows": len(data)},
            algorithm=_for_a_worker(algorithm, name),
            parameters=given,
            thresholds=thresholds,
            margins=margins,
            sensitive=_sensitive(config, data, thresholds),
            keep=_listed(config["keep"] or (), data),
            asset=_checked_asset(config["asset"], data) if config["asset"] else None,
            seed=whole_number(config["seed"], "seed", 0),
            reading=config["reading"],
            recipient=bool(config.get("recipient")),
        )

    @property
    def module(self) -> str:
        """The user's module that a worker imports the algorithm from, if there is one."""
        return module_and_name(self.algorithm)[0] if isinstance(self.algorithm, str) else ""

    def release(self, data: Transactions) -> Release:
        patterns: Any = self.sensitive
        if isinstance(patterns, dict):
            patterns = draw_patterns(data, **patterns)
        options: Config = {"seed": self.seed, "keep": self.keep, "asset": self.asset}
        options |= self.margins | self.parameters
        return hide(data, patterns, self.thresholds, self.algorithm, **options)

    def run(self, data: Transactions) -> Row:
        """The measured part of the row."""
        try:
            return outcome_of(self.release(data), self)
        except Unsuited as error:
            return {"status": "skipped", "reason": str(error)}
        except ProgramTimedOut as error:
            return {"status": "timeout", "reason": str(error)}
        except Exception as error:  # a user's algorithm may raise anything
            return {"status": "failed", "reason": described(error)}


def _edition(function: AlgorithmFunction) -> str | None:
    """A mark of its source, so that tables do not pool the trials from before and after an edit."""
    with suppress(OSError, TypeError):
        return f"v{zlib.crc32(inspect.getsource(function).encode()):08x}"
    return None


def _for_a_worker(algorithm: Algorithm, given: object) -> str | AlgorithmFunction:
    if algorithm.built_in:
        return algorithm.name
    has_file = isinstance(given, str) and module_and_name(given)[0] not in ("", "__main__")
    return str(given) if has_file else algorithm.function


def outcome_of(release: Release, trial: Trial) -> Row:
    said = {
        "patterns": "; ".join(map(str, release.sensitive)),
        "notes": " ".join(release.notes) or None,
    }
    # A module's defaults are those in its file, which may be newer than this process knows.
    said |= {f"algorithm.{name}": _cell(value) for name, value in release.parameters.items()}
    edits = release.edits
    only_removes = edits is not None and bool((edits["action"].array.codes == REMOVE).all())
    row = (
        {"status": "ok"}
        | said
        | evaluate(release, reading=trial.reading, recipient=trial.recipient)
        | {"removal_only": only_removes}
    )
    facts = {_column_for(str(name), row): _cell(value) for name, value in release.facts.items()}
    return facts | row


def _column_for(fact: str, row: Row) -> str:
    """A fact must not pass for a parameter or a metric."""
    return f"fact.{fact}" if fact in row or fact in _OWN_COLUMNS or "." in fact else fact


def describe(config: Config) -> Row:
    """Every parameter, under its Hydra key."""
    row = {key: config[key] for key in ("part", "label", "problem")}
    for group in GROUPS:
        for key, value in config[group].items():
            if f"{group}.{key}" not in _UNDESCRIBED:
                row[group if key == "name" else f"{group}.{key}"] = value
    if row.get("sensitive.share") is not None:
        row["sensitive.draw"] = None
    row |= {key: config[key] for key in ("seed", "asset", "keep", "timed")}
    return {key: _cell(value) for key, value in row.items()}


def _cell(value: Any) -> Any:
    if isinstance(value, Fraction):
        return float(value)
    if isinstance(value, Asset):
        return ", ".join(value.named)
    if hasattr(value, "item") and not getattr(value, "ndim", 0):
        return value.item()
    if isinstance(value, dict | list | tuple):
        return json.dumps(value, default=str) if value else None
    if isinstance(value, str | int | float | None):
        return value
    return getattr(value, "__name__", str(value))


def _threshold_settings(config: Config) -> Config:
    settings, usual = dict(config["thresholds"]), config["dataset"].get("usual") or {}
    for key in settings.keys() - set(_THRESHOLD_KEYS):
        raise unknown("key of thresholds", key, _THRESHOLD_KEYS)
    for name in ("support", "confidence"):
        settings[name] = usual.get(name) if settings[name] == "usual" else settings[name]
    if settings["count"] is not None:
        settings["support"] = None
    elif settings["support"] is None:
        raise PpdmError("Give thresholds.support (a share of the rows) or thresholds.count.")
    for name in ("support", "confidence"):
        settings[name] = None if settings[name] is None else share(settings[name], name)
    return settings


def _checked_asset(source: Any, data: Transactions) -> Asset:
    if (Asset, source) not in data.memo:
        data.memo[Asset, source] = Quality(read_asset(source), data).asset
    return data.memo[Asset, source]


def _listed(given: Any, data: Transactions) -> tuple[Pattern, ...]:
    return read_patterns(given, data) if isinstance(given, str | Path) else patterns_in(data, given)


def _sensitive(
    config: Config, data: Transactions, thresholds: Thresholds
) -> tuple[Pattern, ...] | Config:
    settings, known = _given(config["sensitive"]), (*_SENSITIVE_KEYS, *_DRAW_OPTIONS)
    for key in settings.keys() - set(known):
        raise unknown("key of sensitive", key, known)
    if "patterns" not in settings and "path" not in settings:
        return _draw(config, settings, thresholds)
    given = (
        as_patterns(settings["patterns"]) if "patterns" in settings else as_path(settings["path"])
    )
    listed = _listed(given, data)
    if any(isinstance(pattern, Rule) for pattern in listed) and thresholds.confidence is None:
        raise PpdmError("Rules need thresholds.confidence.")
    return listed


def _draw(config: Config, settings: Config, thresholds: Thresholds) -> Config:
    """The arguments of `draw_patterns`."""
    if settings.pop("named_data_only", False) and config["dataset"]["name"] in OWN_DATA:
        raise PpdmError(
            "Say which patterns of your data to hide: sensitive=file sensitive.path=FILE, or "
            "sensitive=list sensitive.patterns=[...]. For a random draw, sensitive=draw."
        )
    if "max_items" in config["sensitive"]:  # here None is no default, but no limit
        settings["max_items"] = config["sensitive"]["max_items"]
    if "support" in settings or "confidence" in settings:
        support = settings.pop("support", thresholds.support)
        confidence = settings.pop("confidence", thresholds.confidence)
        thresholds = Thresholds(support, confidence, count=None if support else thresholds.count)
    n = settings.pop("draw", 3)
    if "share" in settings:  # it replaces the count
        if not share(settings["share"], "sensitive.share"):
            raise PpdmError("sensitive.share must be above 0.")
    else:
        settings["n"] = whole_number(n, "sensitive.draw", 1)
    return {"thresholds": thresholds, "seed": config["seed"]} | settings
