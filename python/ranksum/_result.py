from __future__ import annotations

import html
import json
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._command import Command, RanksumError

if TYPE_CHECKING:
    import pyarrow as pa

_Row = tuple[Mapping[str, Any], dict[str, Any]]


class GateError(AssertionError):
    """A gate failed, or there was none to pass."""


class Result(dict[str, Any]):
    """What the command prints with `--json`. An undefined value is None."""

    def __init__(self, fields: Mapping[str, Any], command: Command, failures: str) -> None:
        super().__init__(fields)
        self._command, self._failures = command, failures

    def raise_for_gates(self) -> None:
        """Raise GateError, with the reasons, unless every gate held. A result without gates has passed nothing."""
        if "passed" not in self:
            raise GateError("there is no gate to pass: set `require` or `require_each`")
        if not self["passed"]:
            raise GateError(f"FAILED: {self._failures}")

    def slices_table(self) -> pa.Table:
        """Return a row for each slice, or each segment of an explanation. `.to_pandas()` makes it a DataFrame."""
        import pyarrow as pa

        rows = list(_slice_rows(self))
        fields = dict.fromkeys(name for _, numbers in rows for name in numbers)
        columns: dict[str, Any] = {}
        for column in dict.fromkeys(name for by, _ in rows for name in by):
            name = column
            while name in fields or name in columns:
                name = f"by_{name}"
            columns[name] = pa.array([by.get(column) for by, _ in rows], pa.string())
        return pa.table({**columns, **{name: [numbers.get(name) for _, numbers in rows] for name in fields}})

    def to_text(self, details: bool = False) -> str:
        """Return what the command prints for a terminal."""
        return self._show(["--details"] if details else [])

    def to_markdown(self) -> str:
        """Return a comment for a pull request."""
        return self._show(["--markdown=-"])

    def to_html(self) -> str:
        """Return the page. It has curves if the job was run with `include=["curves"]`."""
        return self._show(["--html=-"])

    def _show(self, flags: list[str]) -> str:
        with tempfile.TemporaryDirectory(prefix="ranksum-python-") as name:
            # The file's name is the title.
            stored = Path(name, "Evaluation")
            stored.write_text(json.dumps(self), encoding="utf-8")
            printed, _ = self._command.run(["show", str(stored), *flags], Path(name))
            return printed.read_text(encoding="utf-8")

    def _repr_html_(self) -> str | None:
        try:
            page = self.to_html()
        except RanksumError:
            # A Spark driver need not have the command. The notebook then shows the dict.
            return None
        # In a frame of its own, the page's styles leave the notebook alone.
        return f'<iframe sandbox srcdoc="{html.escape(page)}" style="width: 100%; height: 720px; border: 0"></iframe>'


def _numbers(found: Mapping[str, Any], field: str, suffix: str = "") -> dict[str, Any]:
    """The values in one field of a slice, each followed by the ends of its interval."""
    numbers = {}
    for metric, value in found[field].items():
        interval = found.get("intervals", {}).get(metric, {})
        ends = {f"{metric}{suffix}_{end}": interval[end] for end in ("low", "high") if end in interval}
        numbers.update({metric + suffix: value, **ends})
    # An infinite value comes as text.
    return {name: None if value is None else float(value) for name, value in numbers.items()}


def _slice_rows(result: Mapping[str, Any]) -> Iterator[_Row]:
    """Yield each slice's `by` values and its other fields."""
    for target, models in result.get("targets", {}).items():
        for model, own in models.items():
            yield from ((by, {"target": target, "model": model, **fields}) for by, fields in _slice_rows(own))
    for segment in result.get("segments", []):
        yield segment["by"], {name: value for name, value in segment.items() if name != "by"}
    for index, found in enumerate(result.get("slices", [])):
        fields = {"rows": found["rows"]}
        if "differences" in found:
            for side in ("baseline", "candidate"):
                fields.update(_numbers(result[side]["slices"][index], "metrics", f"_{side}"))
            fields.update(_numbers(found, "differences", "_difference"))
        else:
            fields.update(_numbers(found, "metrics"))
        yield found["by"], fields
