"""How long a player's actions hold the window's main thread."""

import tempfile
import time

from . import network
from .desktop import Desktop, opened
from .rig import Rig

DRAG = "mousemove 200 500, mousedown 1, mousemove 1000 150"
# Trains adapt to an edit at the next tick.
TICK = "key space sleep 0.6, key space"
ACTIONS = {
    "A station's panel": (
        "mousemove 640 360, click 1, mousemove 672 331, click 1, key l, key Escape"
    ),
    "A line's and a train's": (
        "key l, mousemove 42 150, click 1, mousemove 26 277, click 1, key Escape"
    ),
    "Lift track, undo, re-route": (
        f"key x, mousemove 1024 168, click 1, {TICK}, key ctrl+z, {TICK}, key i"
    ),
    "Turn": "key e, key e",
    "Zoom": "key minus, key minus, key minus, key plus",
    "Lines and Company": "key l, key c, key c",
    "Diagram": "key j, key j",
    "Enlarged minimap": "key shift+m, key shift+m",
    "Plan view": "key Tab, key plus, key Tab",
    "Overlays": "key u, key u, key u",
    "Drag track, and undo": f"key t, {DRAG}, mouseup 1, key ctrl+z",
    "Copy, paste, undo": f"key k, {DRAG} mouseup 1, key ctrl+c, click 1, key ctrl+z",
    "Save at top speed": "key i, key 5, key ctrl+s sleep 1, key space",
}


def first_pictures(desktop: Desktop) -> str:
    """The CPU seconds until the coarse picture, and until the sharp one."""
    coarse, sharp = (
        next(f["process_cpu_s"] for f in desktop.frames if f["pictures"] >= count)
        for count in (1, 2)
    )
    return f"{coarse:.1f} s; {sharp:.1f} s"


def idle_shares(desktop: Desktop) -> str:
    """Of one core, once nothing more is baked ahead: at first, and when left alone."""
    before = None
    while before != desktop.frames[-1]["sprite_bytes"]:
        before = desktop.frames[-1]["sprite_bytes"]
        desktop.do("mousemove 600 90, mousemove 601 90 sleep 1")

    def share(seconds: int) -> str:
        used = desktop.cpu_seconds()
        time.sleep(seconds)
        return f"{(desktop.cpu_seconds() - used) / seconds:.1%}"

    first = share(5)
    time.sleep(12)
    return f"{first}; {share(10)}"


def actions(rig: Rig) -> None:
    games = {
        "showcase": "showcase",
        "4096 hills": rig.largest_map(),
        "5,000 trains": rig.loops_at_a_station(1024, 5000),
        "network": rig.play("network", network.scenario(), 600),
    }
    rows: dict[str, list[str]] = {}
    for game in games.values():
        with opened(rig.program, "1280x720", "play", game, "--paused") as desktop:
            cells = {"First picture; sharp": first_pictures(desktop)}
            for name, script in ACTIONS.items():
                longest = max(frame["main_thread_ms"] for frame in desktop.do(script))
                cells[name] = f"{longest:.0f} ms"
            cells["Paused; after 15 s"] = idle_shares(desktop)
        for name, cell in cells.items():
            rows.setdefault(name, []).append(cell)
    print(f"| | {' | '.join(games)} |\n|---|{'--:|' * len(games)}")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(row)} |")


def sprites(rig: Rig) -> None:
    """A tour of the showcase through every zoom, in each rotation at the closest."""
    keys = ["plus", "e", "e", "e", "minus", "e", "minus", "minus", "minus", "e"]
    for size in ("1600x900", "3840x2160"):
        with opened(rig.program, size, "play", "showcase", "--paused") as desktop:
            frames = desktop.do(",".join(f"key {key}" for key in keys))
            longest = max(frame["main_thread_ms"] for frame in frames)
            most = max(frame["sprite_bytes"] for frame in frames) / 1e6
            line = f"{size}: first pictures after {first_pictures(desktop)}"
            print(f"{line}; longest frame {longest:.0f} ms; sprites {most:.0f} MB")


def starts(rig: Rig) -> None:
    """The showcase at 1080p, with no sprites on the disk and then with them."""
    for _ in range(rig.rounds):
        with tempfile.TemporaryDirectory() as cache:
            for which in ("first", "second"):
                words = ("1920x1080", "play", "showcase", "--paused")
                with opened(rig.program, *words, cache=cache) as desktop:
                    print(f"{which} start: {first_pictures(desktop)}")


def autosave(rig: Rig) -> None:
    """On the largest map at top speed, while a station's new name is typed."""
    name, start = (
        "".join(f"n{number}" for number in range(10, 30))[1:],
        rig.largest_map(),
    )
    words, every = ("play", start, "--paused"), "autosave_minutes: 1"
    opening = time.monotonic()
    with opened(rig.program, "1280x720", *words, settings=every) as desktop:
        saves = desktop.home / "ensen/saves"
        desktop.do("mousemove 640 360, click 1, key 5, mousemove 200 88")
        time.sleep(max(0, opening + 55 - time.monotonic()))
        desktop.do("click 1")
        assert not list(saves.glob("*.ensen")), "the autosave came before the typing"
        frames = desktop.do(f"type --delay 500 {name}")
        [saved] = saves.glob("*.ensen")
        desktop.do("key Return, key space, key ctrl+s")
        while not (later := set(saves.glob("*.ensen")) - {saved}):
            desktop.wait()
        names = rig.ensen("info", later.pop()).printed["station_names"]
        assert names == [f"A{name}"], f"keys were lost: {names}"
        first, then = (rig.ensen("info", path).printed for path in (start, saved))
    seconds = then["seconds"] - first["seconds"]
    replayed = rig.ensen("simulate", start, "--seconds", seconds).printed
    assert replayed["state_hash"] == then["state_hash"], "it is of no one tick"
    longest = max(frame["main_thread_ms"] for frame in frames)
    print(f"longest frame {longest:.0f} ms; all {len(name)} keys arrived")
    print(f"the autosave equals a replay of {seconds:,.2f} s")
