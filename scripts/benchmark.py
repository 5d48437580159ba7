#!/usr/bin/env python3
"""Time Ensen's drawing and trains, beside OpenTTD's if given the script that measures those.

All times are CPU time. The two games run in alternation, and the best of each is compared.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

SCENES = ("flat", "mountains", "city")
ZOOMS = (64, 32, 16, 8)
MODES = ("cold", "stack", "pan")
TRAINS = (1000, 5000)
WARM_UP_SECONDS = 900
TIMED_SECONDS = 1800


def run(*command: object) -> Any:
    """Run a command and parse what it prints."""
    words = [str(word) for word in command]
    return json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout)


def new_map(ensen: Path, folder: Path, preset: str, side: int, *more: object) -> Path:
    path = folder / f"{preset}-{side}.ron"
    size = f"{side}x{side}"
    run(ensen, "new", "-o", path, "--preset", preset, "--size", size, "--json", *more)
    return path


def frame_ms(ensen: Path, path: Path, mode: str, zoom: int) -> float:
    frames = 200 if mode == "pan" else 40
    options: tuple[object, ...] = (
        "--mode",
        mode,
        "--zoom",
        zoom,
        "--frames",
        frames,
        "--json",
    )
    # The same place on any size of map, so that the pictures hold the same.
    options += ("--center", "512,512")
    return float(run(ensen, "bench", path, *options)["ms_per_frame"])


def draw(ensen: Path, folder: Path, baseline: Path | None, rounds: int) -> None:
    ours: dict[tuple[str, int, str], list[float]] = {}
    theirs: dict[tuple[str, int], list[float]] = {}
    for scene in SCENES:
        path = new_map(ensen, folder, scene, 1024)
        for _ in range(rounds):
            if baseline:
                redraws = run(baseline, "draw", "--scenes", scene)["cpu_ms_per_redraw"]
                for zoom in ZOOMS:
                    time = redraws[scene][f"{64 // zoom}x"]
                    theirs.setdefault((scene, zoom), []).append(time)
            for zoom in ZOOMS:
                for mode in MODES:
                    time = frame_ms(ensen, path, mode, zoom)
                    ours.setdefault((scene, zoom, mode), []).append(time)

    print("| Scene | Zoom | cold | stack | pan | OpenTTD |\n|---|--:|--:|--:|--:|--:|")
    for scene in SCENES:
        for zoom in ZOOMS:
            times = [ours[scene, zoom, mode] for mode in MODES]
            times += [theirs[scene, zoom]] if baseline else []
            cells = " | ".join(f"{min(each):.2f}" for each in times)
            print(f"| {scene} | {zoom} | {cells} |")
    for mode in MODES if baseline else ():
        ratios = [min(each) / min(ours[*key, mode]) for key, each in theirs.items()]
        mean = statistics.geometric_mean(ratios)
        print(f"{mode}: {mean:.2f} times as fast; the worst case is {min(ratios):.2f}")


def scale(ensen: Path, folder: Path, _baseline: Path | None, rounds: int) -> None:
    for scene in ("flat", "mountains"):
        paths = [new_map(ensen, folder, scene, side) for side in (1024, 4096)]
        for zoom in (64, 8):
            pairs = [
                [frame_ms(ensen, path, "cold", zoom) for path in paths]
                for _ in range(rounds)
            ]
            small, large = (min(times) for times in zip(*pairs, strict=True))
            print(f"{scene} at {zoom} px: {small:.2f} ms on 1024, {large:.2f} on 4096")


def trains(ensen: Path, folder: Path, baseline: Path | None, rounds: int) -> None:
    saves = {count: folder / f"{count}.ensen" for count in TRAINS}
    for count, save in saves.items():
        path = new_map(ensen, folder, "loops", 1024, "--trains", count)
        run(ensen, "simulate", path, "--seconds", WARM_UP_SECONDS, "-o", save, "--json")
    ours: dict[int, list[Any]] = {count: [] for count in TRAINS}
    theirs = dict.fromkeys(TRAINS, 0.0)
    for _ in range(rounds):
        for row in run(baseline, "sim")["runs"] if baseline else ():
            if row["trains"] in theirs:
                rate = row["train_tiles_per_own_cpu_s"]
                theirs[row["trains"]] = max(theirs[row["trains"]], rate)
        for count, save in saves.items():
            options = ("--seconds", TIMED_SECONDS, "--json")
            ours[count].append(run(ensen, "simulate", save, *options))
    for count in TRAINS:
        best = min(ours[count], key=lambda result: result["cpu_seconds"])
        rate = best["train_tiles"] / best["cpu_seconds"]
        line = f"{best['trains_on_track']} trains: {rate:,.0f} train-tiles a second"
        line += f", in motion {best['share_in_motion']:.0%} of the time"
        if baseline:
            line += f"; OpenTTD {theirs[count]:,.0f}; {rate / theirs[count]:.0f} times"
        print(line)


def main() -> None:
    benchmarks = {"draw": draw, "scale": scale, "trains": trains}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    parser.add_argument("--ensen", type=Path, default=Path("target/release/ensen"))
    parser.add_argument("--baseline", type=Path, help="OpenTTD's measure.py")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        benchmark = benchmarks[arguments.benchmark]
        benchmark(arguments.ensen, Path(folder), arguments.baseline, arguments.rounds)


if __name__ == "__main__":
    main()
