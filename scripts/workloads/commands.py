"""The command line, on a small game and on large ones."""

from . import network
from .rig import Rig


def times(rig: Rig) -> None:
    junctions = rig.play("network", network.scenario(), 600)
    games = {
        "showcase": "showcase",
        "4096 hills": rig.largest_map(),
        "5,000 trains": rig.loops(1024, 5000),
        "network": junctions.with_suffix(".ron"),
    }
    png, save = (rig.folder / name for name in ("out.png", "out.ensen"))
    commands: dict[str, tuple[object, ...]] = {
        "check": ("check",),
        "info": ("info",),
        "simulate 600 s, and save": ("simulate", "--seconds", 600, "-o", save),
        "render": ("render", "-o", png),
        "render --minimap": ("render", "--minimap", "-o", png),
        "export-heightmap": ("export-heightmap", "-o", png),
    }
    print(f"| | {' | '.join(games)} |\n|---|{'--:|' * len(games)}")
    for name, (command, *options) in commands.items():
        runs = [rig.ensen(command, game, *options) for game in games.values()]
        print(f"| `{name}` | {' | '.join(f'{run.cpu_seconds:.2f}' for run in runs)} |")
