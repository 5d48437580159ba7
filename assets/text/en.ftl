### Everything that the window says, in English.

## Bars

clock-date = { $weekday ->
    [0] Mon
    [1] Tue
    [2] Wed
    [3] Thu
    [4] Fri
    [5] Sat
   *[6] Sun
}, day { $day }
speed-top = Max
cut-at = Cut at { $height }  ×
tip-menu = Menu (Esc)
tip-pause = Pause (Space)
tip-speed = Game speed ({ $key })
tip-cut-lower = Cut the land lower, to see underground (Page Down)
tip-cut-higher = Cut the land higher (Page Up)
tip-cut-off = Show all the land again
tip-turn-left = Turn left (Q)
tip-turn-right = Turn right (E)
tip-zoom-out = Zoom out (−)
tip-zoom-in = Zoom in (+)
tip-minimap = Minimap (M)
tip-plan = Plan view (Tab)
tip-reservations = Show the track that trains have reserved (V)
tip-statistics = Drawing statistics (F3)
tip-help = Help (F1)

## Minimap and plan

minimap-enlarge = Enlarge, to fly through it (Shift+M)
minimap-shrink = Shrink (Esc)
minimap-home = Show the whole map
minimap-hint = Drag to orbit  ·  right drag to look  ·  wheel to close in  ·  W A S D R F to fly  ·  click to go there
plan-hint = Drag to move  ·  wheel to zoom  ·  click to go there

## Menu and help

menu-resume = Resume
menu-save = Save
menu-quit = Quit
menu-saves-on-leaving = What you have built is saved when you leave.
menu-new = New game
menu-open = Saved games
preset-hills = Hills
preset-islands = Islands
preset-mountains = Mountains
preset-flat = Flat
saved-as = Saved as { $path }
leave-unsaved = The game could not be saved. Try again to leave without saving
help-title = Your first railway
help-first-railway =
    1. Take Track, and drag from one place to another.
    2. Take Station, and click the track near each end.
    3. Take New line, click both stations, and start the line.
    Signals look after themselves. For more trains, add a Loop.
help-keys =
    W A S D, arrows, right drag | Move the view
    Q, E | Turn the view
    Wheel, +, − | Zoom
    Page Up, Page Down | Cut the land, to see underground
    R, F | Raise or lower the working level
    M, Shift+M | Minimap, and flying through it
    Tab | Plan view
    V | Reservations
    Space, 1 to 5 | Pause, game speed
    Ctrl+Z, Ctrl+Y | Undo, redo
    Ctrl+S, F12 | Save, screenshot
    Esc, F1, F3 | Cancel or menu, help, drawing statistics

## Drawing statistics

stage-region = Region
stage-occupancy = Occupancy
stage-cull = Cull
stage-draw = Draw
count-region = { $cells } cells, { $objects } objects
count-occupancy = { $blockers } blockers, { $firm } firm, { $loose } loose
count-cull = { $dropped } of { $considered } dropped
count-draw = { $solids } solids, { $shadows } shadows, { $glass } glass
painter-cpu = CPU painter  ·  frame { $frame } ms  ·  sprites { $megabytes } MB
painter-gpu = GPU painter  ·  frame { $frame } ms  ·  sprites { $megabytes } MB
overlay-none = Picture
overlay-region = Region
overlay-occupancy = Occupancy
overlay-overdraw = Overdraw
overlay-dropped = Dropped
legend-none = Counts are of what was drawn anew in the last frame.
legend-region = The columns of the scan, on the land and from above.
legend-occupancy = Red: blocker. Green: firm. Blue: loose.
legend-overdraw = Blue: painted once. Red: five times or more.
legend-dropped = Pink: hidden sprites that were never drawn.

## Tools

tool-inspect = Inspect
tool-track = Track
tool-station = Station
tool-loop = Loop
tool-signal = Signals
tool-demolish = Demolish
tool-line = New line
tool-lines = Lines
tool-undo = Undo
tool-redo = Redo
hint-track = Drag from one place to another. Start or end on track to join it.
hint-station = Click straight track, or drag on open land. Build next to a station to extend it.
hint-loop = Click straight track to add a loop where trains can pass.
hint-signal = Click track, nearer the end that trains are heading for.
hint-demolish = Click one thing, or drag over an area. With the land cut, an area takes its tunnels.
hint-line = Click the stations in order. Click the last again to take it back.
option-single = Single
option-double = Double
option-length = Length
option-tracks = Tracks
option-level = Level
tip-level = Steps above the land (R, F). At 3 a viaduct clears a train; at −3 track is in a tunnel.
option-side = Side
option-island = Island
option-through = Through
option-terminus = Terminus
option-open = Open
option-canopy = Canopy
option-shed = Glass roof
option-signals = Add or remove signals
option-one-way = One-way track
preview-track = { $price }  ·  { $metres } m  ·  { $limit ->
    [0] no speed limit
   *[other] { $limit } km/h
}  ·  { $gradient ->
    [0] level
   *[other] { $gradient }‰
}
preview-station = { $station }, for { $cars } cars  ·  { $price }
preview-extension = Extend { $station }  ·  { $price }
preview-loop = Passing loop  ·  { $price }
preview-demolish = Demolish  ·  { $price }
preview-signal-add = Add a signal
preview-signal-remove = Remove this signal
preview-signal-automatic = Leave this place to automatic signalling
preview-one-way = Make one-way, as far as the next switches
preview-two-way = Make two-way again

## Refusals

refused-off-map = That is off the map
refused-building = A building is in the way
refused-road = Roads must be crossed squarely, or at another level
refused-track = Track is in the way
refused-water = Water is in the way
refused-needs-water = This needs open water
refused-headroom = Tracks must meet on the level, or pass 3 steps apart
refused-needs-plain-track = This needs level, straight track along the grid
refused-at-platform = No other track may join or cross at a platform
refused-too-steep = Too steep: each step up or down takes 2 tiles
refused-no-way = There is no room for the curves that this needs
refused-too-short = Drag over two tiles or more
refused-too-long = That is too long to build at once
refused-stops = A line has 2 to 200 stops
refused-repeated-stop = A line cannot call at one station twice in a row
refused-missing-station = One of the line's stations is gone
refused-cars = A train has 1 to 16 cars
refused-trains = A line has at most 500 trains
refused-interval = An interval is at least one minute
refused-train-near = { $train } is on this track, or too near to stop
refused-station-in-use = { $line } still calls at { $station }
refused-too-dear = That costs { $short } more than you have
refused-not-standing = The train must be standing on the track
refused-nothing = There is nothing to change
refused-outdated = Things have changed since then
no-platform = { $station } has no platform { $tiles } tiles long for these trains
no-route = No track leads from { $from } to { $to }

## Troubles

trouble-deadlock = { $trains } are waiting for each other.
trouble-shut-out = { $first } cannot go on, because { $last } never leaves it room.
trouble-no-room = { $first } cannot enter service: it and { $last } would block each other.
trouble-advice = A passing loop or another platform makes room for good.
trouble-sell = Sell a train
trouble-show = Show me
trouble-withdraw = Withdraw { $train }
trouble-line = { $line } cannot run. { $why }.

## Panels

panel-close = Close
panel-go-there = Go there
place-land = Land
place-water = Water
place-road = Road
place-track = Track
place-viaduct = Viaduct
place-bridge = Bridge
place-tunnel = Tunnel
place-position = Tile ({ $x }, { $y }), height { $height }
place-track-figures = { $limit ->
    [0] No speed limit
   *[other] { $limit } km/h
}, { $gradient ->
    [0] level
   *[other] { $gradient }‰
}
place-held-by = Reserved by { $train }

station-platforms = { $count ->
    [one] 1 platform, { $tiles } tiles long
   *[other] { $count } platforms, up to { $tiles } tiles long
}
station-no-departures = No train is due. Use New line to serve this station.
board-time = Time
board-line = Line
board-for = For
board-platform = Pl.

train-formation = { $stock }, { $cars ->
    [one] 1 car
   *[other] { $cars } cars
}
train-running = { $speed } km/h, for { $station }
train-on-time = On time
train-late = { $minutes } min late
train-follow = Follow
train-hold = Hold
train-release = Release
train-reverse = Reverse
train-withdraw = Withdraw
tip-hold = Stop it as soon as it can, until you release it
tip-reverse = Turn it back to the stop that it came from
tip-withdraw = Take it off the track. It starts again from a platform when there is room
wait-boarding = Boarding at { $station }
wait-departure = At { $station } until { $time }
wait-stabled = Out of service until { $time }
wait-spacing = Waiting for the train ahead to get further on
wait-track = Waiting for { $train } to clear the track
wait-room = No room to enter service: { $train } is in the way
wait-overtaking = At { $station }, for { $train } to overtake
wait-connection = At { $station }, to connect with { $train }
wait-no-route = Waiting for track: none leads on
wait-held = Held by you
wait-no-service = Out of service: the timetable has no departures

lines-none = There are no lines yet. Build two stations, then use New line.
lines-summary = { $stops } stops, { $trains ->
    [one] 1 train
   *[other] { $trains } trains
}
line-name = Line { $number }
line-needs-station = Click a station, or its name
line-out-and-back = Out and back
line-circular = Circular
line-start = Start the line  ·  { $price }
line-round = A round takes { $minutes } min.
line-not-started = It starts when the clock runs.
line-trains = Trains
line-cars = Cars
line-timetable = Timetable
line-stops = Stops
line-close = Close the line and sell its trains for { $refund }
stock-summary = { $name }  ·  { $speed } km/h  ·  { $price } a car
stop-heading = { $station }   +{ $minutes } min
stop-dwell = Seconds at the platform
stop-platforms = Platforms
stop-any-platform = Any
stop-board = Board
stop-add = Add a stop
stop-add-before = Add before
stop-remove = Skip
hold-none = Waits for no other train
hold-overtaken = Waits for { $line } to overtake
hold-connection = Waits to connect with { $line }

timetable-even = Evenly spaced
timetable-timed = By the clock
timetable-even-interval = A train about every { $minutes } min, day and night.
timetable-days = From the first stop
timetable-first = First
timetable-last = Last
timetable-every = Every (min)
timetable-remove = Remove
timetable-add-period = Add an interval
timetable-add-single = Add one departure
timetable-needs = { $needed ->
    [one] This needs 1 train
   *[other] This needs { $needed } trains
}; the line has { $trains }.
timetable-match = Use { $needed }
days-daily = Daily
days-weekdays = Weekdays
days-holidays = Holidays

## Names of content

name-showcase = Showcase
name-commuter = Commuter
name-railcar = Railcar
name-suburban = Suburban
name-subway = Subway
name-tram_train = Tram-train
name-express = Express
name-tilting = Tilting express
name-highspeed = High-speed set
name-diesel = Diesel and coaches
name-light = Light diesel
name-tree_broadleaf = Broadleaf trees
name-tree_poplar = Poplars
name-tree_bamboo = Bamboo
name-tree_cedar = Cedars
name-tree_pine = Pines
name-tree_cherry = Cherry trees
name-tree_maple = Maples
name-tree_orchard = Orchard
name-farmhouse = Farmhouse
name-barn = Barn
name-house_gabled = House
name-house_hipped = House
name-house_modern = Modern house
name-house_old = Old house
name-house_twin = Twin houses
name-house_corner = Corner house
name-shop_awning = Shop
name-shop_row = Row of shops
name-shop_corner = Corner shop
name-convenience_store = Convenience store
name-bathhouse = Bathhouse
name-flats_small = Flats
name-inn = Inn
name-flats_balcony = Flats
name-flats_stepped = Terraced flats
name-flats_slab = Block of flats
name-office_small = Offices
name-office_brick = Brick offices
name-building_signs = Bars and restaurants
name-hotel_small = Hotel
name-car_park = Car park
name-park = Park
name-tower_slim = Office tower
name-tower_flats = Tower of flats
name-tower_glass = Glass tower
name-tower_stepped = Stepped tower
name-tower_round = Round tower
name-department_store = Department store
name-castle = Castle
name-factory = Factory
name-ferris_wheel = Ferris wheel
name-fishing_boat = Fishing boat
name-harbour_crane = Harbour crane
name-lighthouse = Lighthouse
name-market_hall = Market hall
name-school = School
name-shrine = Shrine
name-station_hall = Station hall
name-station_house = Station house
name-temple = Temple
name-warehouse = Warehouse
