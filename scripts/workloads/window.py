"""How long a player's actions hold the window's main thread."""

import time

from .desktop import Desktop, opened
from .rig import Rig

DRAG = "mousemove 200 500, mousedown 1, mousemove 1000 150"
ACTIONS = {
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


def idle_share(desktop: Desktop) -> float:
    """Of one core, once nothing more is baked ahead."""
    before = None
    while before != desktop.frames[-1]["sprite_bytes"]:
        before = desktop.frames[-1]["sprite_bytes"]
        desktop.wait()
    started, seconds = time.monotonic(), desktop.frames[-1]["process_cpu_s"]
    time.sleep(2)
    desktop.wait()
    used = desktop.frames[-1]["process_cpu_s"] - seconds
    return float(used / (time.monotonic() - started))


def actions(rig: Rig) -> None:
    games = {
        "showcase": "showcase",
        "4096 hills": rig.save("hills", 4096),
        "5,000 trains": rig.loops(1024, 5000),
    }
    rows: dict[str, list[str]] = {}
    for game in games.values():
        with opened(rig.program, "1280x720", "play", game, "--paused") as desktop:
            cells = {"First picture; sharp": first_pictures(desktop)}
            for name, script in ACTIONS.items():
                longest = max(frame["main_thread_ms"] for frame in desktop.do(script))
                cells[name] = f"{longest:.0f} ms"
            cells["Paused"] = f"{idle_share(desktop):.0%}"
        for name, cell in cells.items():
            rows.setdefault(name, []).append(cell)
    print(f"| | {' | '.join(games)} |\n|---|--:|--:|--:|")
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
