"""A scenario whose lines all share one network: a grid of one-way tracks with junctions."""

import itertools
import random

ROUTES, PITCH, MARGIN = 16, 60, 40
LINES, TRAINS_EACH = 500, 4
# A line's stops are within this many blocks of each other.
REACH = 6
# A station in the middle, where the most lines share the track.
MIDDLE = (MARGIN + 7 * PITCH + 30, MARGIN + 8 * PITCH)


def place(route: int) -> int:
    return MARGIN + route * PITCH


def tracks() -> list[list[tuple[int, int]]]:
    """Routes run each way in turn, and at a crossing each leads into the other."""
    runs = []
    for route in range(ROUTES):
        ends = [place(0) - 12, place(ROUTES - 1) + 12][:: (-1) ** route]
        runs += [[(x, place(route)) for x in ends]]
        runs += [[(place(route), y) for y in reversed(ends)]]
    for column, row in itertools.product(range(ROUTES), repeat=2):
        x, y, east, south = place(column), place(row), (-1) ** row, -((-1) ** column)
        for turn in (
            ((-10, 0), (-6, 0), (0, 6), (0, 10)),
            ((0, -10), (0, -6), (6, 0), (10, 0)),
        ):
            runs += [[(x + east * along, y + south * down) for along, down in turn]]
    return runs


def scenario() -> str:
    laid = [f"(through: {run}, one_way: true)" for run in tracks()]
    stations = []
    for column, row in itertools.product(range(ROUTES - 1), range(ROUTES)):
        first, last = ((place(column) + x, place(row)) for x in (28, 32))
        platform = f"(from: {first}, to: {last})"
        stations += [f'(name: "{column} {row}", platforms: [{platform}])']
    dice, lines = random.Random(1), []
    for number in range(LINES):
        left, top = (dice.randrange(ROUTES - REACH) for _ in range(2))
        near = itertools.product(range(left, left + REACH), range(top, top + REACH + 1))
        stops = ", ".join(f'"{x} {y}"' for x, y in dice.sample(list(near), 4))
        fleet = f'circular: true, stock: "commuter", cars: 3, trains: {TRAINS_EACH}'
        lines += [f'(name: "{number}", stops: [{stops}], {fleet})']
    parts = {"tracks": laid, "stations": stations, "lines": lines}
    body = "".join(f"{name}: [{','.join(items)}],\n" for name, items in parts.items())
    head = f"version: 1, size: (1024, 1024), money: 1000000000, camera: (at: {MIDDLE})"
    return f"({head},\n{body})"
