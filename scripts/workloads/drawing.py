"""Frames and pictures, without a window."""

import statistics
from collections import defaultdict
from pathlib import Path

from .rig import Rig

SCENES = ("flat", "mountains", "city")
ZOOMS = (64, 32, 16, 8)
MODES = ("cold", "stack", "pan")


def frame_ms(rig: Rig, path: Path, mode: str, zoom: int, size: str = "") -> float:
    frames = 200 if mode == "pan" else 20
    options = ("--mode", mode, "--zoom", zoom, "--frames", frames)
    # The same place on any size of map, so that the pictures hold the same.
    view = ("--center", "512,512", "--size", size or "1920x1080")
    return float(rig.ensen("bench", path, *options, *view).printed["ms_per_frame"])


def views(rig: Rig) -> None:
    ours: dict[tuple[str, int, str], list[float]] = defaultdict(list)
    theirs: dict[tuple[str, int], list[float]] = defaultdict(list)
    for scene in SCENES:
        path = rig.save(scene, 1024)
        for _ in range(rig.rounds):
            if rig.baseline:
                redraws = rig.openttd("draw", "--scenes", scene)["cpu_ms_per_redraw"]
                for zoom in ZOOMS:
                    theirs[scene, zoom].append(redraws[scene][f"{64 // zoom}x"])
            for zoom in ZOOMS:
                for mode in MODES:
                    ours[scene, zoom, mode].append(frame_ms(rig, path, mode, zoom))

    print("| Scene | Zoom | cold | stack | pan | OpenTTD |\n|---|--:|--:|--:|--:|--:|")
    for scene in SCENES:
        for zoom in ZOOMS:
            times = [ours[scene, zoom, mode] for mode in MODES]
            times += [theirs[scene, zoom]] if rig.baseline else []
            cells = " | ".join(f"{min(each):.2f}" for each in times)
            print(f"| {scene} | {zoom} | {cells} |")
    for mode in MODES if rig.baseline else ():
        ratios = [min(each) / min(ours[*key, mode]) for key, each in theirs.items()]
        mean = statistics.geometric_mean(ratios)
        print(f"{mode}: {mean:.2f} times as fast; the worst case is {min(ratios):.2f}")


def compare(rig: Rig, label: str, zoom: int, *cases: tuple[Path, str]) -> None:
    """Print the best `cold` times of two maps or sizes, and their ratio."""
    rounds = [
        [frame_ms(rig, path, "cold", zoom, size) for path, size in cases]
        for _ in range(rig.rounds)
    ]
    first, second = (min(times) for times in zip(*rounds, strict=True))
    ratio = second / first
    print(f"{label} at {zoom} px: {first:.2f} and {second:.2f} ms, {ratio:.2f} times")


def relief(rig: Rig) -> None:
    maps = [rig.save(preset, 1024, "--bare") for preset in ("plains", "mountains")]
    for zoom in ZOOMS:
        compare(rig, "bare plains and mountains", zoom, *((path, "") for path in maps))


def scale(rig: Rig) -> None:
    maps = [(rig.save("flat", side), "") for side in (1024, 4096)]
    for zoom in (64, 8):
        compare(rig, "flat maps of 1024 and 4096", zoom, *maps)
    city = rig.save("city", 1024)
    compare(rig, "a city in 1080p and 4K", 8, (city, "1920x1080"), (city, "3840x2160"))


def whole_map(rig: Rig) -> None:
    path, picture = rig.save("mountains", 256, "--towns", 50), rig.folder / "whole.png"
    options = ("--whole-map", "--zoom", 64, "-o", picture)
    runs = [rig.ensen("render", path, *options) for _ in range(rig.rounds)]
    best = min(runs, key=lambda outcome: outcome.cpu_seconds)
    header = picture.read_bytes()[16:24]
    megapixels = int.from_bytes(header[:4]) * int.from_bytes(header[4:]) / 1e6
    drawing = megapixels / best.printed["drawing_cpu_seconds"]
    print(f"{megapixels:.0f} megapixels in {best.peak_mib:.0f} MiB")
    print(f"{megapixels / best.cpu_seconds:.0f} a second as PNG; {drawing:.0f} without")
    for name, figures in rig.openttd("giant").items() if rig.baseline else ():
        if isinstance(figures, dict):
            print(f"OpenTTD, {name}: {figures['megapixels_per_cpu_s']:.0f} a second")
