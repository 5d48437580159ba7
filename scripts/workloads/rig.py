"""Runs the two games, and makes the maps."""

import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Outcome:
    printed: Any
    cpu_seconds: float
    peak_mib: float


def run(*command: object) -> Outcome:
    """Run a command that prints JSON, with no sprites kept from before."""
    words = [str(word) for word in command]
    with (
        tempfile.TemporaryDirectory() as cache,
        subprocess.Popen(
            words, stdout=subprocess.PIPE, env=os.environ | {"XDG_CACHE_HOME": cache}
        ) as process,
    ):
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(status, words)
    seconds = usage.ru_utime + usage.ru_stime
    return Outcome(json.loads(printed), seconds, usage.ru_maxrss / 1024)


@dataclass
class Rig:
    program: Path
    baseline: Path | None
    rounds: int
    folder: Path

    def ensen(self, *words: object) -> Outcome:
        return run(self.program, *words, "--json")

    def openttd(self, *words: object) -> Any:
        return run(self.baseline, *words).printed

    def save(self, preset: str, side: int, *more: object, seconds: int = 0) -> Path:
        """A new map, after some seconds of play."""
        name = "".join(str(word) for word in (preset, side, *more))
        scenario, save = self.folder / f"{name}.ron", self.folder / f"{name}.ensen"
        if not save.exists():
            size = f"{side}x{side}"
            self.ensen("new", "-o", scenario, "--preset", preset, "--size", size, *more)
            self.ensen("simulate", scenario, "--seconds", seconds, "-o", save)
        return save

    def loops(self, side: int, trains: int) -> Path:
        """With the trains spread out and up to speed."""
        return self.save("loops", side, "--trains", trains, seconds=900)

    def play(self, name: str, scenario: str, seconds: int) -> Path:
        """The same for a scenario's text."""
        text, save = self.folder / f"{name}.ron", self.folder / f"{name}.ensen"
        if not save.exists():
            text.write_text(scenario)
            self.ensen("simulate", text, "--seconds", seconds, "-o", save)
        return save

    def loops_at_a_station(self, side: int, trains: int) -> Path:
        text = self.loops(side, trains).with_suffix(".ron").read_text()
        platform = re.search(r"platforms: \[\s*\(\s*from: (\(\d+, \d+\))", text)
        assert platform
        text = re.sub(r"(?<=camera: \()\s*at: .*", f"at: {platform[1]},", text)
        return self.play(f"at{trains}", text, 900)

    def largest_map(self) -> Path:
        """With a station in the middle."""
        bare, save = self.save("hills", 4096), self.folder / "largest.ensen"
        if not save.exists():
            station = 'Station(name: "A", from: (2046, 2048), to: (2050, 2048))'
            script = self.folder / "station.ron"
            script.write_text(f"(version: 1, moves: [{station}])")
            self.ensen("simulate", bare, "--script", script, "--seconds", 1, "-o", save)
        return save
