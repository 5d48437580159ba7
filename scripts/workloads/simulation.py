"""Trains, and the largest map."""

from collections import defaultdict

from .rig import Outcome, Rig

# Each number of trains, with its map's side and the seconds that it is timed for.
FLEETS = {1000: (1024, 1800), 5000: (1024, 1800), 50_000: (2048, 180)}
OPENTTD_TICKS_PER_SECOND = 1000 / 30


def trains(rig: Rig) -> None:
    ours: dict[int, list[Outcome]] = defaultdict(list)
    theirs: dict[int, float] = defaultdict(float)
    for _ in range(rig.rounds):
        for row in rig.openttd("sim", "--repeats", 1)["runs"] if rig.baseline else ():
            rate = row.get("train_tiles_per_own_cpu_s") or 0
            theirs[row["trains"]] = max(theirs[row["trains"]], rate)
        for count, (side, seconds) in FLEETS.items():
            save = rig.loops(side, count)
            ours[count].append(rig.ensen("simulate", save, "--seconds", seconds))
    for count, outcomes in ours.items():
        best = min((each.printed for each in outcomes), key=lambda r: r["cpu_seconds"])
        rate = best["train_tiles"] / best["cpu_seconds"]
        line = f"{best['trains_on_track']} trains: {rate:,.0f} train-tiles a second"
        line += f", in motion {best['share_in_motion']:.0%} of the time"
        if theirs[count]:
            line += f"; OpenTTD {theirs[count]:,.0f}; {rate / theirs[count]:.0f} times"
        print(line)


def large_map(rig: Rig) -> None:
    path, seconds = rig.save("hills", 4096), 3600

    def best(*options: object) -> Outcome:
        runs = [rig.ensen("simulate", path, *options) for _ in range(rig.rounds)]
        return min(runs, key=lambda outcome: outcome.cpu_seconds)

    load = best("--seconds", 0).cpu_seconds
    save = best("--seconds", 0, "-o", rig.folder / "copy.ensen").cpu_seconds - load
    play = best("--seconds", seconds)
    ours = [load, save, play.peak_mib, play.printed["cpu_seconds"] * 1000 / seconds]
    lines = [f"{figure:.4g}" for figure in ours]
    if rig.baseline:
        options = ("--content", "populated", "--sides", 4096)
        found = rig.openttd("map", *options)["maps"][0]
        second = found["cpu_ms_per_tick"]["min"] * OPENTTD_TICKS_PER_SECOND
        theirs = [found[key] for key in ("load_cpu_s", "save_cpu_s", "peak_rss_mib")]
        pairs = zip(ours, [*theirs, second], strict=True)
        lines = [f"{a:.4g}; OpenTTD {b:.4g}; {b / a:.1f} times less" for a, b in pairs]
    names = ("load, s", "save, s", "memory, MiB", "a second of play, ms")
    for name, line in zip(names, lines, strict=True):
        print(f"{name}: {line}")
