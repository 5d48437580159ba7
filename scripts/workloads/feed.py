"""Reads a GTFS feed by itself, so that it can judge the game's import."""

import cmath
import csv
import io
import math
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from zipfile import ZipFile

# West, south, east and north.
Box = tuple[float, float, float, float]
Row = dict[str, str]


@dataclass
class Call:
    mode: str
    trip: tuple[str, int]
    route: str
    stop: str
    time: int
    # Otherwise it is the trip's last.
    leaves: bool


def rows(feed: ZipFile, table: str) -> list[Row]:
    names = [name for name in feed.namelist() if Path(name).name == table]
    text = feed.read(names[0]).decode("utf-8-sig", "replace") if names else ""
    return [
        defaultdict(str, {key.strip(): cell.strip() for key, cell in row.items()})
        for row in csv.DictReader(io.StringIO(text), restval="")
    ]


def seconds(time: str) -> int:
    hours, minutes, rest = map(int, time.split(":"))
    return 3600 * hours + 60 * minutes + rest


def mode_of(kind: int) -> str:
    if kind in (0, 5) or kind // 100 == 9:
        return "tram"
    if kind in (1, 2, 7, 12) or kind // 100 in (1, 4):
        return "rail"
    return "bus" if kind in (3, 11) or kind // 100 in (2, 7, 8) else "other"


def services_on(feed: ZipFile, day: date) -> set[str]:
    text, weekday = f"{day:%Y%m%d}", f"{day:%A}".lower()
    services = {
        row["service_id"]
        for row in rows(feed, "calendar.txt")
        if row[weekday] == "1" and row["start_date"] <= text <= row["end_date"]
    }
    for row in rows(feed, "calendar_dates.txt"):
        if row["date"] == text:
            change = services.add if row["exception_type"] == "1" else services.discard
            change(row["service_id"])
    return services


def is_within(stop: Row, box: Box | None) -> bool:
    x, y = float(stop["stop_lon"] or 0), float(stop["stop_lat"] or 0)
    return box is None or (box[0] <= x <= box[2] and box[1] <= y <= box[3])


def calls_in(path: Path, box: Box | None, day: date) -> list[Call]:
    """Those with a time, at which people may get on or off."""
    feed = ZipFile(path)
    services = services_on(feed, day)
    stops = {row["stop_id"]: row for row in rows(feed, "stops.txt")}
    routes = {row["route_id"]: row for row in rows(feed, "routes.txt")}
    times, starts = defaultdict(list), defaultdict[str, list[int]](list)
    for row in rows(feed, "stop_times.txt"):
        if row["departure_time"] and row["pickup_type"] + row["drop_off_type"] != "11":
            times[row["trip_id"]].append(row)
    for row in rows(feed, "frequencies.txt"):
        first, end = seconds(row["start_time"]), seconds(row["end_time"])
        starts[row["trip_id"]].extend(range(first, end, int(row["headway_secs"])))
    calls = []
    for trip in rows(feed, "trips.txt"):
        own = sorted(times[trip["trip_id"]], key=lambda row: int(row["stop_sequence"]))
        if trip["service_id"] not in services or not own:
            continue
        route, first = routes[trip["route_id"]], seconds(own[0]["departure_time"])
        calls += [
            Call(
                mode=mode_of(int(route["route_type"])),
                trip=(trip["trip_id"], start),
                route=route["route_short_name"] or route["route_long_name"],
                stop=stops[row["stop_id"]]["stop_name"],
                time=start + seconds(row["departure_time"]) - first,
                leaves=row is not own[-1],
            )
            for start in starts[trip["trip_id"]] or [first]
            for row in own
            if is_within(stops[row["stop_id"]], box)
        ]
    return calls


def turned(path: Path, degrees: float, folder: Path) -> Path:
    """A copy whose stops are turned about its first."""
    with ZipFile(path) as feed, ZipFile(folder / path.name, "w") as copy:
        stops = [row for row in rows(feed, "stops.txt") if row["stop_lat"]]
        x, y = float(stops[0]["stop_lon"]), float(stops[0]["stop_lat"])
        across, turn = math.cos(math.radians(y)), cmath.rect(1, math.radians(degrees))
        for stop in stops:
            east, north = float(stop["stop_lon"]) - x, float(stop["stop_lat"]) - y
            at = complex(east * across, north) * turn
            stop.update(stop_lon=str(x + at.real / across), stop_lat=str(y + at.imag))
        text = io.StringIO()
        writer = csv.DictWriter(text, list(stops[0]))
        writer.writeheader()
        writer.writerows(stops)
        for name in feed.namelist():
            is_stops = Path(name).name == "stops.txt"
            copy.writestr(name, text.getvalue() if is_stops else feed.read(name))
    return folder / path.name
