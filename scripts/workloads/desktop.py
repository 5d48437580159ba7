"""The real window on a virtual display of its own, driven by xdotool."""

import json
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 120


class Desktop:
    def __init__(self, game: subprocess.Popen[bytes], display: str, home: Path) -> None:
        self.game, self.display, self.home = game, display, home
        # What `--timings` has said of each frame.
        self.frames: list[Any] = []
        threading.Thread(target=self.listen, daemon=True).start()

    def listen(self) -> None:
        for line in self.game.stdout or ():
            self.frames.append(json.loads(line))

    def xdotool(self, script: str) -> None:
        variables = {**os.environ, "DISPLAY": self.display}
        subprocess.run(["xdotool", *script.split()], env=variables, check=True)

    def wait(self) -> None:
        """Return once the game has caught up and has a finished picture."""
        seen, deadline = len(self.frames), time.monotonic() + PATIENCE_SECONDS
        while len(self.frames) < seen + 2 or self.frames[-1]["is_baking"]:
            if self.game.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("the game has stopped drawing")
            time.sleep(0.01)

    def do(self, script: str) -> list[Any]:
        """Give the frames that it takes. Steps are parted by commas."""
        first = len(self.frames)
        for step in script.split(","):
            self.xdotool(step)
            self.wait()
        return self.frames[first:]

    def cpu_seconds(self) -> float:
        """Of the game so far. Unlike its own figure, this needs no frame."""
        user, system = Path(f"/proc/{self.game.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def screenshot(self) -> Path:
        self.do("key F12")
        while not (found := list(self.home.glob("ensen/screenshots/*.png"))):
            self.wait()
        return found[0].rename(self.home / "screenshot.png")


@contextmanager
def opened(
    program: Path, size: str, *words: object, settings: str = "", cache: str = ""
) -> Iterator[Desktop]:
    """As on a first start, with no saves, and no settings or cache but these."""
    with ExitStack() as stack:

        def start(*command: object, **variables: str) -> subprocess.Popen[bytes]:
            process = subprocess.Popen(
                [str(word) for word in command],
                env={**os.environ, **variables},
                stdout=subprocess.PIPE,
            )
            stack.enter_context(process)
            stack.callback(process.terminate)
            return process

        home = stack.enter_context(tempfile.TemporaryDirectory())
        if settings:
            Path(home, "ensen").mkdir()
            Path(home, "ensen/settings.ron").write_text(f"(version: 1, {settings})")
        server = start("Xvfb", "-noreset", "-displayfd", 1, "-screen", 0, f"{size}x24")
        assert server.stdout
        display = f":{int(server.stdout.readline())}"
        folders = ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR")
        variables = dict.fromkeys(folders, home) | {"DISPLAY": display}
        variables |= {"LANGUAGE": "en", "WAYLAND_DISPLAY": ""}
        variables |= {"WINIT_X11_SCALE_FACTOR": "1", "XDG_CACHE_HOME": cache or home}
        game = start(program, *words, "--size", size, "--timings", **variables)
        desktop = Desktop(game, display, Path(home))
        while not any(frame["pictures"] > 1 for frame in desktop.frames):
            desktop.wait()
        desktop.do("search --sync --onlyvisible --name ^Ensen$ windowfocus")
        yield desktop
