"""Runs the ranksum command. Spark's executors run this code too."""

from __future__ import annotations

import json
import math
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Union

StrPath = Union[str, "os.PathLike[str]"]
Feed = Callable[[IO[bytes]], object]

ARROW_ON_STDIN = ["-", "--format=arrow"]
_GATE_FAILED = 3


class RanksumError(RuntimeError):
    """The command refused its options or its input, or could not run. The message is the command's own."""


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        # NumPy's and pandas' arrays and numbers.
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_plain(item) for item in value]
    # JSON has no NaN or infinity, and the command reads them as text.
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value


def to_json(value: object) -> str:
    return json.dumps(_plain(value), default=str)


class Command:
    def __init__(self, words: StrPath | Sequence[StrPath] | None) -> None:
        given = [words] if isinstance(words, (str, os.PathLike)) else words or []
        self.words = [os.fspath(word) for word in given]

    def run(self, arguments: Sequence[str], folder: Path, feed: Feed | None = None) -> tuple[Path, str]:
        """Return a file in `folder` with what the command printed, and its lines on the gates that failed."""
        # Looked up here and not earlier, since an executor may have it where the driver does not.
        words = self.words or [shutil.which("ranksum") or shutil.which("node_modules/.bin/ranksum") or "ranksum"]
        printed = folder / "printed"
        # Output goes to files, so no pipe can fill up and stall while the input is being written.
        with printed.open("wb") as stdout, tempfile.TemporaryFile(dir=folder) as stderr:
            try:
                child = subprocess.Popen([*words, *arguments], stdin=subprocess.PIPE, stdout=stdout, stderr=stderr)
            except OSError as error:
                raise RanksumError(f"cannot start ranksum ({error}): install it with npm, or pass `command`") from error
            status = _feed_and_wait(child, feed)
            stderr.seek(0)
            said = re.sub(r"(?m)^ranksum: ", "", stderr.read().decode(errors="replace").strip())
        if status not in (0, _GATE_FAILED):
            raise RanksumError(said or f"ranksum ended with status {status}")
        return printed, said


def _feed_and_wait(child: subprocess.Popen[bytes], feed: Feed | None) -> int:
    assert child.stdin
    try:
        if feed:
            feed(child.stdin)
        child.stdin.close()
        return child.wait()
    except BrokenPipeError:
        # A command that refuses its input stops reading, and says why. If it still waits, the producer's pipe broke.
        with suppress(subprocess.TimeoutExpired):
            if child.wait(timeout=5) not in (0, _GATE_FAILED):
                return child.returncode
        raise
    finally:
        # If the producer failed, the command must stop before its input ends, or it would score the rows so far.
        child.terminate()
        child.wait()
        with suppress(OSError):
            child.stdin.close()


class Job:
    """One call's command, options and plan. It holds no open file, so it can travel to an executor."""

    def __init__(self, command: Command, name: str, options: dict[str, Any], plan: str | None, plan_path: str | None):
        self.command, self.name, self.plan, self.plan_path = command, name, plan, plan_path
        self.options = {
            re.sub(r"_(.)", lambda found: found[1].upper(), key): _plain(value)
            for key, value in options.items()
            if value is not None
        }

    def temporary_folder(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(prefix="ranksum-python-", dir=self.options.get("tempDir"))

    def arguments(self, folder: Path, partial_path: str | None = None) -> list[str]:
        """All but the input: for the job's result or, given a path, for its partial."""
        options_path, plan_path = folder / "options.json", folder / "plan.json"
        options_path.write_text(to_json(self.options), encoding="utf-8")
        plan = []
        if self.plan is not None:
            plan_path.write_text(self.plan, encoding="utf-8")
            plan = [os.path.abspath(self.plan_path or plan_path)]
        if partial_path is None:
            return [self.name, *plan, "--json", f"--options={options_path}"]
        return ["partial", f"--output={partial_path}", f"--options={options_path}", *(f"--plan={p}" for p in plan)]

    def merge_arguments(self) -> list[str]:
        """The flags that say how a merge runs. What it reports is in the partials."""
        flags = {"threads": "--threads", "memoryLimit": "--memory-limit", "tempDir": "--temp-dir"}
        return ["merge", *(f"{flag}={self.options[key]}" for key, flag in flags.items() if key in self.options)]

    def run(self, inputs: list[str], output: StrPath | None, feed: Feed | None = None) -> tuple[str, str]:
        """Run on this machine. Return the result's JSON, and the lines on the gates that failed."""
        with self.temporary_folder() as name:
            folder = Path(name)
            stored = None if output is None else os.path.abspath(output)
            printed, failures = self.command.run([*self.arguments(folder, stored), *inputs], folder, feed)
            if stored:
                printed, failures = self.command.run([*self.merge_arguments(), "--json", stored], folder)
            return printed.read_text(encoding="utf-8"), failures
