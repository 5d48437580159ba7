### Everything that the window says, in English. A term such as { -key-tool-track } is that control's key.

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
tip-pause = Pause ({ -key-control-pause })
tip-speed = Game speed ({ $key })
tip-cut-lower = Cut the land lower, to see underground ({ -key-control-cut-lower })
tip-cut-higher = Cut the land higher ({ -key-control-cut-higher })
tip-cut-off = Show all the land again
tip-turn-left = Turn left ({ -key-control-turn-left })
tip-turn-right = Turn right ({ -key-control-turn-right })
tip-zoom-out = Zoom out ({ -key-control-zoom-out })
tip-zoom-in = Zoom in ({ -key-control-zoom-in })
tip-minimap = Minimap ({ -key-control-minimap })
tip-plan = Plan view ({ -key-control-plan })
tip-reservations = Show the track that trains have reserved ({ -key-control-reservations })
tip-statistics = Drawing statistics ({ -key-control-statistics })
tip-help = Help ({ -key-control-help })

## Minimap and plan

minimap-enlarge = Enlarge, to fly through it ({ -key-control-fly })
minimap-shrink = Shrink (Esc)
minimap-home = Show the whole map
minimap-hint = Drag to orbit  ·  right drag to look  ·  wheel to close in  ·  { -key-control-up } { -key-control-left } { -key-control-down } { -key-control-right } { -key-control-raise } { -key-control-lower } to fly  ·  click to go there
plan-hint = Drag to move  ·  wheel to zoom  ·  click to go there

## Menu and help

menu-resume = Resume
menu-save = Save
menu-quit = Quit
menu-saves-on-leaving = Your game is saved when you leave it.
menu-open = Open a file…
preset-hills = Hills
preset-islands = Islands
preset-mountains = Mountains
preset-flat = Flat
saved-as = Saved as { $path }
help-title = Your first railway
help-first-railway =
    1. Take Track, and drag from one place to another.
    2. Take Station, and click the track near each end.
    3. Take New line, click both stations, and start the line.
    Signals look after themselves. For more trains, add a Loop.
    People walk to a station, and its town grows with all that they can reach from it. Click any plot to learn what it is waiting for.
help-keys =
    { -key-control-up } { -key-control-left } { -key-control-down } { -key-control-right }, arrows, right drag | Move the view
    { -key-control-turn-left }, { -key-control-turn-right } | Turn the view
    { -key-control-zoom-in }, { -key-control-zoom-out }, wheel | Zoom
    { -key-control-cut-higher }, { -key-control-cut-lower } | Cut the land, to see underground
    { -key-control-see-through } | See through trees and buildings
    { -key-control-raise }, { -key-control-lower } | Raise or lower the working level; turn or mirror
    { -key-control-minimap }, { -key-control-fly } | Minimap, and flying through it
    { -key-control-plan }, { -key-control-diagram } | Plan view; timetable diagram
    { -key-control-maps }, { -key-control-reservations } | Maps of towns and passengers; reservations
    { -key-control-pause }, { -key-control-speed-one } to { -key-control-speed-five } | Pause, game speed
    { -key-tool-undo }, { -key-tool-redo } | Undo, redo
    { -key-area-copy }, { -key-area-move }, { -key-area-paste } | Copy, move and paste a selected area
    { -key-menu-save }, { -key-control-screenshot } | Save, screenshot
    { -key-control-switch } | Between the editor and the game
    Esc, { -key-control-help }, { -key-control-statistics } | Cancel or menu, help, drawing statistics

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
tool-bus = Bus, tram
tool-lines = Lines
tool-undo = Undo
tool-redo = Redo
hint-track = Drag from one place to another. Start or end on track to join it. Click first to pin points on the way.
hint-widen = Drag along track. Single track becomes double, and double becomes four tracks.
hint-raise = Drag along track to raise it onto a viaduct, or to sink it. The ramps are found for you.
hint-move-station = Click the track where the station is to go. Esc leaves it where it is.
hint-underground = Press { -key-control-cut-lower } to see what you build underground.
hint-station = Click track, or drag on open land. Click a station with Inspect to rebuild it.
hint-loop = Click straight track to add a loop where trains can pass.
hint-signal = Click track, nearer the end that trains are heading for.
hint-demolish = Click one thing, or drag over an area. With the land cut, an area takes its tunnels.
hint-line = Click the stations in order. Click the last again to take it back.
hint-bus = Click its stops in order: on streets, or on stations. Click the last again to take it back.
option-bus = Bus
option-tram = Tram
option-tram-lane = Tram in its own lane
option-no-rails = Road only
option-tram-rails = Tram rails
bus-name = Bus { $number }
tram-name = Tram { $number }
bus-needs-street = A stop needs a straight stretch of road nearby
bus-no-street = No road joins these stops, or two are too close together
preview-stop = { $homes } live within a walk
preview-tramway = Tram rails, { $metres } m
hint-road = Drag from one place to another. The road finds its way, by bridge or tunnel where it must.
option-crossing = At track
tip-crossing = A level crossing is cheap, but holds up traffic while it is shut. Drag along a road to replace its crossing.
option-on-level = Level crossing
option-over = Bridge
option-under = Underpass
preview-road = { $road }, { $metres } m{ $crossings ->
    [0] {""}
    [one] {"  "}·  a level crossing
   *[other] {"  "}·  { $crossings } level crossings
}
option-single = Single
option-double = Double
option-length = Length
option-tracks = Tracks
option-level = Level
tip-level = Steps above the land ({ -key-control-raise }, { -key-control-lower }). At 3 a viaduct clears a train; at −3 track is in a tunnel.
option-open = Open
option-canopy = Canopy
option-shed = Glass roof
option-signals = Add or remove signals
option-one-way = One-way track
option-gateway = Gateway
option-speed-limit = Speed limit
option-steep = Steep
layout-halt = Halt
layout-loop = Loop
layout-island = Island
layout-overtaking = Overtaking
layout-bay = Bay
layout-terminus = Terminus
option-flip = Other side
tip-flip = Puts the loop or the bay on the other side of the line.
option-widen = Add a track
option-raise = Raise or sink
option-flying = Fly over
tip-flying = Crosses track and roads on a flyover. Double track that starts on double track makes a flying junction.
option-anything = Anything
option-platforms = Platforms
option-roads = Roads
option-buildings = Buildings and trees
tip-steep = Allows ramps of 80‰. Most trains climb them slowly, but a long one with one engine stalls
option-sidings = Sidings
hint-sidings = Sidings have no platform. Trains rest in them, one to a track. Join them to the line, and choose them in its panel.
hint-gateway = Click at the map's edge. A station there leads to a city beyond it.
hint-speed-limit = Drag over an area. The limit holds for all track in it.
preview-sidings = { $station } sidings, for { $cars } cars
gateway-label = To { $city }  ·  { $km } km
preview-track = { $metres } m  ·  { $limit ->
    [0] no speed limit
   *[other] { $limit } km/h
}  ·  { $gradient ->
    [0] level
   *[other] { $gradient }‰
}
preview-station = { $station }, for { $cars } cars  ·  { $homes } residents and { $places } places within a walk
preview-extension = Extend { $station }
preview-loop = Passing loop
preview-raise = { $steps ->
    [1] One step up
   *[other] Level changed by { $steps } steps
}
preview-remove-station = Demolish the station, and leave the line
preview-clears = { $count ->
    [one] Pulls down a building
   *[other] Pulls down { $count } buildings
}
preview-diverts = Diverts a road
preview-waits = Done when the train has passed
preview-cuts = This stops { $line }. { $why }
work-waiting = Work waits for the train
preview-signal-add = Add a signal
preview-signal-remove = Remove this signal
preview-signal-automatic = Leave this place to automatic signalling
preview-one-way = Make one-way, as far as the next switches
preview-two-way = Make two-way again

## Refusals

refused-off-map = That is off the map
refused-building = A building is in the way. Drag Demolish over the site to clear it
refused-road = A road is in the way. Only plain track can cross one, squarely, and a tunnel must be 3 steps under it
refused-track = Track is in the way
refused-scattered = A station's platforms must stay within 12 tiles of each other
refused-needs-double = A flying junction needs 13 tiles of level, straight double track along the grid
refused-needs-stretch = Both ends must be on one stretch of track
refused-work-pending = Other work here is waiting for a train to pass
refused-span = A road's bridge, tunnel or ramp is in the way
refused-no-road = No road can be found between these places
refused-water = Water is in the way
refused-needs-water = This needs open water
refused-headroom = Tracks must meet on the level, or pass 3 steps apart
refused-needs-plain-track = This needs level, straight track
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
refused-too-dear = That costs { $short } more than you have. The bank is in Company
refused-not-standing = The train must be standing on the track
refused-coupled = A train cannot turn back while it runs with another
refused-in-street = A bus or a tram cannot reverse in the street
refused-needs-street = This needs a straight road with no level crossing
refused-too-long-for-street = A bus is one car, and a tram is at most 40 m long
refused-not-in-street = A line in the street has no yard, and is no portion
refused-nothing = There is nothing to change
refused-outdated = Things have changed since then
no-platform = { $station } has no platform { $tiles } tiles long for these trains
no-route = No track leads from { $from } to { $to }
no-stop = { $station } has no stop that this line can use. A tram needs rails there for its whole length.
no-street = No road that this line can use leads from { $from } on to { $to }.

## Troubles

trouble-deadlock = { $trains } are waiting for each other.
trouble-shut-out = { $first } cannot go on, because { $last } never leaves it room.
trouble-no-room = { $first } cannot enter service: it and { $last } would block each other.
trouble-advice = Single track needs a passing loop or another platform. Double track needs a crossover where trains turn back: drag Track from one side to the other.
trouble-more = { $count } more after this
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
road-lane = Lane
road-street = Street
road-avenue = Avenue
place-road-bridge = Road bridge
place-road-tunnel = Road tunnel
place-road-ramp = Ramp
road-load = Full in the rush hour
road-shut = Crossing shut
road-wait = Wait in the rush hour
road-often-shut = This crossing is shut so often that it angers the town. Drag the Road tool along here with Bridge or Underpass, or raise the track.
plot-angry = Level crossings anger this town. It grows { $percent }% more slowly.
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
station-closed = a closed station
station-sidings = { $count ->
    [one] 1 siding, { $tiles } tiles long
   *[other] { $count } sidings, up to { $tiles } tiles long
}
station-yard = Nobody boards here. A line with a timetable can rest its trains here, or add this as a stop to wait or turn back.
station-stop = A stop in the street
rebuild-title = Rebuild
rebuild-part = At height { $level }
rebuild-rise = Raise by
tip-rise = 3 puts it on a viaduct, and -4 underground. The line gets ramps to suit.
rebuild-move = Move…
rebuild-do = Build it
rebuild-drop = Leave as it is
rebuild-join = Join to { $station }
tip-join = They become one interchange with one name. Changing trains takes as long as the walk between the platforms.
station-gateway = Trains that end here run on to { $city }, a city of { $people } people { $km } km beyond the map.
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
train-sold = a train since sold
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
wait-repair = Broken down until { $time }
wait-turning = Changing ends
wait-joining = At { $station }, to join { $train }
wait-beyond = Beyond { $station }, back at { $time }
wait-in-yard = Resting at { $station }
train-empty = { $speed } km/h, empty to { $station }
train-runs-as = Running as
wait-no-service = Out of service: the timetable has no departures

lines-none = There are no lines yet. Build two stations, then use New line.
line-list = All lines
list-name = Name
list-load = Load
list-interval = Interval
list-late = Late by
list-profit = Profit
list-about-lines = Load is of the fullest section. Lateness is the recent mean, and profit yesterday's.
list-about-stations = Load is of the platforms now. Lateness is the worst line's, and profit yesterday's.
list-about-trains = Load and lateness are as they are now. Profit is an equal share of its line's yesterday.
route-map = Route map
route-map-loads = Show loads
route-map-export = Save as SVG
line-name = Line { $number }
line-needs-station = Click a station, or its name
line-out-and-back = Out and back
line-circular = Circular
line-one-way = One way
line-pattern-of = Run by the trains of
line-coupled-to = Coupled to
line-remove-pattern = Remove this pattern
line-yard = Trains rest in
line-depot = A depot off the map
line-no-yard = To build a yard, choose Sidings in the Station tool.
tip-yard = A train costs nothing to keep while it stands in your own sidings. It runs there and back empty
line-start = Start the line
line-round = A round takes { $minutes } min.
line-not-started = It starts when the clock runs.
line-trains = Trains
line-cars = Cars
line-vehicles = Vehicles
line-meet = Meet a train
tip-meet = Gives this line a timetable that brings people to each train, and waits for those who come back.
line-meet-none = No train calls at any of its stops. Add a railway station to them.
line-meet-train = { $line } from { $from } to { $to }
line-timetable = Timetable
line-stops = Stops
line-remove = Close the line
line-close = Close the line and sell its vehicles for { $refund }
stock-summary = { $name } · { $speed } km/h · { $people } seats · { $price }/car
stop-heading = { $station }   +{ $minutes } min
stop-heading-wait = { $station }   +{ $minutes } min  ·  waits only
stop-wait-only = Waits only, with its doors shut
stop-towards = Towards { $station }
stop-leaves = The { $trip } leaves at
tip-stop-leaves = Type a later time to hold every trip here until then
stop-unpin = Leave as soon as it is ready
stop-add-loop = Wait at a loop
stop-no-loop = It passes no loop that holds its trains
stop-loop = { $from } – { $to }, at ({ $x }, { $y })
tip-loop-wait = Gives a loop with no station a name and a time, for trains to meet or be overtaken there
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
timetable-even-interval = About every { $minutes } min, day and night.
timetable-days = From the first stop
timetable-first = First
timetable-last = Last
timetable-every = Every (min)
timetable-remove = Remove
timetable-add-period = Add an interval
timetable-add-single = Add one departure
timetable-fit = Make a timetable to suit demand
tip-timetable-fit = People who know when their train leaves wait at home, and more of them ride. No trains run at night.
timetable-needs = { $needed ->
    [one] This needs 1 vehicle
   *[other] This needs { $needed } vehicles
}; the line has { $trains }.
timetable-match = Use { $needed }
timetable-next = Next
timetable-cancel = Cancel this trip
timetable-restore = Run this trip after all
timetable-extra = Extra
tip-timetable-extra = Adds one trip, as soon as a spare train can make it
service-add = Add a service
tip-service-add = Other trips for this line's trains, or cars to couple to them. Trains are bought as they are needed
service-pattern = same trains
service-portion = coupled
service-rapid = Rapid, at every other stop
service-rapid-name = { $line } Rapid
service-back = A way back with its own stops and times
service-back-name = { $line } back
service-peak = Extra cars in the peaks
service-peak-name = { $line } peak cars
service-short = Short working to
service-short-name = { $line } to { $station }
service-early = First train from
service-early-name = { $line } from { $station }
service-through = Through trains on to
service-through-name = { $line } to { $station }
service-split = A portion that splits off on to
service-split-name = { $station } portion
warning-crossover = With no crossover near { $station }, its trains run { $count } m against the traffic.
warning-platform = It turns back at the only platform of { $station }, in the way of other lines. Add a platform there.
warning-no-host = It runs alone: the line that it is coupled to has no timetable or cannot run.
warning-nothing-shared = It runs alone: it must start with the same two stops as the line that it is coupled to.
warning-too-long = It runs alone: the platform at { $station } is too short for both trains.
warning-junction = It runs alone: at { $station }, both must use one platform and go on without turning back.
warning-too-late = It is back { $count } min too late to join, and comes home alone.
warning-wait-for-it = Have the other wait at its far end
warning-unmatched = { $count } of its trips in a week leave when no train of the other line does. They run alone.
warning-no-way-to-yard = Its trains cannot use { $station }: no siding there is long enough, or no track leads there and back.
warning-yard-small = The yard has room for { $count } of its trains. The others rest off the map.
days-daily = Daily
days-weekdays = Weekdays
days-holidays = Holidays

## Title screen, menu and settings

title-motto = Towns grow along the line
title-continue = Continue
title-tutorial = Tutorial
title-scenarios = Scenarios
title-sandbox = Sandbox
title-editor = Editor
title-load = Load
title-settings = Settings
menu-quick-save = Quick save
menu-save-as = Save as…
menu-save-scenario = Save scenario as…
menu-new-map = New map…
menu-export = Export heightmap…
menu-edit = Edit this map
menu-briefing = Briefing
menu-title = Title screen
menu-recent = Recent:
settings-autosave = Autosave
settings-interval = { $minutes ->
    [0] Off
   *[other] { $minutes } min
}
settings-scale = Interface size
settings-window = Window
settings-windowed = Windowed
settings-fullscreen = Full screen
settings-light = Light
settings-day-and-night = Day and night
settings-always-day = Always day

## Files and questions

saves-name = { $title }, day { $day }
saves-none = There are no saved games yet.
saved-unfinished = Saved, but it cannot be played yet: { $why }
browse-up = Up
browse-home = Home
browse-here = Working folder
browse-open = Open
browse-native = Choose a file in the window that has opened.
browse-own = Choose here instead
ask-unsaved = This map has changes that are not saved.
ask-could-not-save = The game could not be saved.
ask-try-again = Try again
ask-discard = Discard
ask-cancel = Cancel
ask-later = Later
ask-overwrite = There is another file called “{ $name }”. Replace it?
ask-overwrite-typed = “{ $name }” has been changed in another program since it was loaded here. Replacing it loses what was typed there.
ask-replace = Replace
ask-conflicts = { $count ->
    [one] Both you and another program have changed this entry. All other changes are kept either way.
   *[other] Both you and another program have changed these { $count } entries. All other changes are kept either way.
}
ask-keep-mine = Keep mine
ask-take-theirs = Take the file's
editor-merged = The file has changed. You have its changes now, and still your own.
saved-upgraded = Saved in the new format. The original is beside it, as { $name }.
findings-title = { $count ->
    [one] 1 problem in the file
   *[other] { $count } problems in the file
}
findings-left-out = It cannot be played until the red ones are mended. Their entries stay in the file.
finding-line = File line { $line }
finding-entry = An entry
ask-delete = Delete “{ $name }” for good?
ask-delete-yes = Delete
ask-recover = The editor stopped with changes that were not saved.
ask-recover-yes = Recover them
error-title = That did not work
error-nothing-lost = What you have open is as it was.

## New maps

preset-plains = Plains
preset-coast = Coast
maker-size = Size
maker-woods = Woods
maker-towns = Towns
maker-rivers = Rivers and lakes
maker-seed = Seed
maker-another = Another
maker-relief = Relief
maker-sea = Sea level
maker-import = Import a heightmap…
title-place = Your own town
maker-place = Import a real place…
place-hint = Any one kind of file is enough. The manual’s “Real places” says where to get them.
place-map = Map: OpenStreetMap (.osm.pbf, .osm, .osm.gz)
place-feeds = Timetables: GTFS (.zip)
place-elevation = Elevation: .hgt, .tif, .asc
place-add = Add a file…
place-remove = Leave this file out
place-date = Date
place-dates = From { $first } to { $last }. Leave it empty for a busy weekday.
place-no-date = Write the date as year-month-day, like 2024-01-31.
place-railway = With its railway, trams and buses
place-box = The box to import
place-drop = Drop files here
place-reading = Reading…
place-import = Import
place-again = Back
place-size = { $across } × { $down } km. Drag a box; scroll to zoom.
place-too-large = { $across } × { $down } km is too large. Drag a smaller box.
place-stations = { $kept } of { $found } stations and stops
place-trips = { $kept } of the day’s { $found } trips
place-warning = Warning
place-dropped = Dropped
place-moved = Moved
place-simplified = Simplified
place-show = Show
maker-generate = Back to the generator
maker-working = Making the map…
maker-edit = Edit this map
maker-play = Play this map
maker-summary = { $towns ->
    [0] No towns
    [one] 1 town, { $people } people
   *[other] { $towns } towns, { $people } people
}

## Editor

editor-try = Play-test
editor-back = Back to the editor
editor-leave = Back to the game
editor-save-changes = Save •
editor-reloaded = The file changed, and was reloaded.
help-editor-title = Making a scenario
help-editor =
    1. Shape the land with Land, and found towns with Build.
    2. Lay any railway that the player starts with. Nothing costs money here.
    3. Open Scenario to set the title, the money and the goals.
    4. Play-test with { -key-control-switch }, and come back to the map as you left it.
    Save in the suggested folder, and it is listed under Scenarios.
brief-description = Description
brief-start = At the start
brief-day = Day and time
brief-money = Money
brief-credit = Loan limit
brief-rate = Clock rate
brief-keep = Trains keep
keep-left = Left
keep-right = Right
mishaps = Mishaps
mishaps-never = Never
mishaps-seldom = Seldom
mishaps-often = Often
tip-mishaps = How often trains break down, snow slows them, and festivals draw crowds.
brief-camera = Camera
brief-this-view = Use this view
brief-stock = Trains on offer
brief-places = Gateways and limits
brief-people = people
brief-places-hint = Add gateways and speed limits with Signals, and growth limits with Build.
brief-add-goal = Add a goal
brief-sandbox = Without goals, it is a sandbox.
brief-deadline = By the end of day
brief-add-optional = Add an optional goal
translations-title = Translations
translations-hint = What you leave empty stays as it is. Messages are translated in Story.
story-title = Story
story-button = Story ({ $count })
story-hint = An event happens once, when all its triggers hold. It can show a message, set goals, grant money, build, and more.
story-add = Add an event
story-event = Event { $number }
story-at-start = As the game opens
story-when = When
story-then = Then
story-add-trigger = Add a trigger
story-add-consequence = Add a consequence
story-here = Here
tip-here = The tile in the middle of the view
story-hours-later = hours later
story-no-button = Point at no button
story-add-mark = Add a mark
story-mark = A mark on the map
story-add-sign = Done when…
when-day = This day and time come
when-met = This goal is met
when-goals-met = All the goals are met
when-station-opens = Trains call at this station or town
when-station-near = Trains call within so many tiles of here
when-after = Another event has happened
then-say = Show a message
then-teach = Give a lesson
then-stage = Begin a stage with new goals
then-goal = Add a goal
then-optional-goal = Add an optional goal
then-days = Allow so many more days
then-grant = Grant money
then-unlock = Unlock a train
then-close = Close a line
then-build = Build something
then-town = Found a town
then-road = Build a road
then-track = Lay track
then-station = Build a station
then-demolish = Demolish an area
sign-next = The player clicks Next
sign-using = A tool or panel is in use
sign-track = There is this much track
sign-stations = There are so many stations
sign-lines = There are so many lines
sign-arrivals = So many passengers have arrived
sign-timetable = A line has a timetable
sign-freight-line = There is a freight line
sign-growth = A building is finished
sign-station-panel = A station is looked at
sign-plot-panel = A plot is looked at
sign-freight-map = The freight map is open
sign-undone = Something is undone
sign-draft = A draft is begun
sign-no-draft = There is no draft
sign-end = The game is decided
story-goal = New goal: { $name }
story-optional-goal = Optional goal: { $name }
story-days = Days allowed: { $days }
story-grant = You receive { $name }.
story-charge = You pay { $name }.
story-unlocked = Now on sale: { $name }
story-closed = Closed: { $name }
story-built = Built: { $name }
story-town = A new town: { $name }
story-station = A new station: { $name }
story-road = A road has been built.
story-track = Track has been laid.
story-demolished = An area has been cleared.
story-show-me = Show me
news-plan-dropped = A plan has been dropped, since something is in its way.
menu-share = Share as one file…
share-about = A pack holds this scenario, a picture, and those of your own models and trains that it uses. Anyone with Ensen can play it.
share-author = Author
share-licence = Licence: what others may do with it
share-make = Make the pack…
briefing-author = By { $author }
survey-place = { $x }, { $y }  ·  height { $height }
survey-north = N
survey-ruler = Ruler
tip-ruler = Drag between two places to measure distance and slope
survey-measure = { $tiles } tiles  ·  { $metres } m  ·  { $steps } steps  ·  { $gradient }‰
survey-trace = Trace…
tip-trace = Lay a picture over the land, or take it away
survey-fit = Fit to the selection
tip-fit = Take Select, and drag over where the picture belongs
palette-growth-limit = Growth limit
growth-none = No growth
growth-up-to = Up to { $zone }
prospect-limited = This place keeps its character: nothing larger may be built here.
density-by-size = By size
density-hamlet = Hamlet
density-village = Village
density-town = Town
density-city = City
step-start = As opened
step-renaming = Name
step-structure = Building
step-sale = Sale
step-closed = Line closed
step-on = { $action }: { $names }

## Land, palette and areas

tool-land = Land
tool-road = Road
road-cars = Cars a day
tool-build = Build
tool-select = Select
tool-company = Company
tool-scenario = Scenario
tool-history = History
hint-land = Hold the button and paint. Level, Ramp, Cliff and Water go by the height where you start.
hint-build = Choose from the palette, then click, or drag to repeat.
hint-select = Drag over an area.
hint-put-down = Click to put it down. Esc lets go of it.
option-size = Size
option-strength = Strength
option-turn = Turn
option-pick-up = Pick from the map
brush-raise = Raise
brush-lower = Lower
brush-level = Level
brush-smooth = Smooth
brush-ramp = Ramp
brush-cliff = Cliff
brush-corner = Corner
brush-water = Water
brush-sea = Sea
brush-ground = Ground
brush-forest = Forest
ground-grass = Grass
ground-meadow = Meadow
ground-woodland = Woodland
ground-heath = Heath
ground-dirt = Dirt
ground-sand = Sand
ground-rock = Rock
ground-snow = Snow
ground-paving = Paving
ground-paddy = Paddy
ground-farmland = Farmland
palette-search = Search
palette-trees = Trees
palette-town = Town
palette-buy = Buy land
palette-sell = Sell land
area-copy = Copy
area-copied = Copied. It can be pasted on any map.
area-paste = Paste
area-move = Move
area-mirror = Mirror
area-with-land = With its land
area-blueprints = Blueprints
area-no-blueprints = None yet. Select an area, name it and keep it.
area-name = Name for a blueprint
area-keep = Keep
preview-buy = Buy { $tiles ->
    [one] 1 tile
   *[other] { $tiles } tiles
}
preview-sell = Sell { $tiles ->
    [one] 1 tile
   *[other] { $tiles } tiles
}
preview-business = { $name }  ·  { $profit } a day at today's footfall
refused-name-taken = That name is taken
refused-editor-only = Only the editor can do that
refused-out-of-range = Land cannot be that high or that low
refused-not-yours = That belongs to another company
refused-not-for-sale = That company is not for sale
refused-malformed = No such thing can be built
refused-time = A time is at most 47:59
refused-surcharge = A surcharge is at most 200%
refused-not-offered = This scenario does not offer those trains
refused-needs-timetable = A one-way line needs a timetable, as do patterns, portions and the lines that have patterns
refused-gateway = A gateway must be at the map's edge
no-crossover = Its trains cannot turn back at { $station }. Lay a crossover there
refused-deadline = The deadline cannot be before the first day
refused-no-credit = The bank will lend no more

## Passengers and towns

uses-homes = { $count } residents
uses-jobs = { $count } jobs
uses-shops = { $count } shoppers
uses-school = { $count } pupils
uses-sights = { $count } visitors
so-many-minutes = { $minutes } min
tip-load = How full it is
train-load = { $load } of { $capacity } places taken
station-people = People
station-departures = Departures
station-nobody-near = Nobody lives or works within a walk.
station-within-walk = Nearest station for { $uses }.
station-footfall = On and off in a day
station-rail-share = Residents' trips made by train
station-content = Get on the train they want
station-waiting = Waiting now
station-travel-times = Show travel times from here
station-journeys = Journeys to:
line-surcharge = Surcharge, %
tip-surcharge = On top of the fare. Those in a hurry pay it, and the rest take a slower line.
too-steep-for-train = Its trains would stall on the climb from { $from } to { $to }. Choose stronger or shorter ones.
too-tight-for-train = Its trains would run into their own tails between { $from } and { $to }. Shorten them, or widen the loop.
journey-title = { $from } to { $to }
journey-next = The next journey
journey-choice = Train or road?
journey-none = No train goes there in the next two hours, or none with a change that people would wait for.
journey-back = The way back
journey-walk-to = Walk to { $station }
journey-walk-on = Walk from the station
journey-wait = Wait for the next train
journey-wait-for = Wait for the { $time }
journey-change = Change, and wait for the next
journey-change-for = Change, for the { $time }
journey-ride-to = to { $station }
journey-in-all = Door to door
journey-share = { $percent }% of them go by train.
journey-by-road = By road it takes
journey-in-queues = of which in queues
journey-feels-like = By train it feels like
rider-commuter = Work
rider-shopper = Shops
rider-pupil = School
rider-tourist = Sights
rider-business = Business
burden-walk = Walking
burden-few-trains = Waiting at home
burden-platform = On platforms
burden-ride = Riding
burden-standing = Having no seat
burden-changes = Changing
burden-fare = Fare
remedy-walk = The walk puts most off. A station nearer to where people are would help.
remedy-few-trains = The wait for a train puts most off. Run more at this hour.
remedy-platform = Standing on the platform puts most off. With a punctual timetable people wait at home, and make their connections.
remedy-ride = Faster trains, or fewer stops, would shorten the ride.
remedy-standing = Full trains put most off. Add cars, or trains.
remedy-changes = Changing puts most off. Run a line through.
remedy-fare = The fare puts most off.
zone-farm = farms
zone-houses = houses
zone-shops = shops
zone-blocks = flats and offices
zone-towers = towers
plot-walk = { $minutes } min on foot from { $station }
plot-access = Its trains put { $count } people and places within easy reach. More stations, and quicker or more frequent trains, raise that.
plot-crowded = People are left behind there, which lowers the value.
plot-buy = Buy for { $price }
plot-sell = Sell for { $price }
plot-unname = Remove town
plot-business = Your business
plot-fullness = How full it is
plot-custom = Its customers are the nearest station's passengers, shared with your other businesses there.
prospect-water = Nobody builds on water.
prospect-road = Streets carry the value further from a station.
prospect-railway = Kept free, so that the railway can be widened.
prospect-steep = Too steep to build on. Level it.
prospect-owned = It is yours, so nobody else builds here.
prospect-landmark = The town will never replace this.
prospect-declining = Declining: too little can be reached from here.
prospect-no-station = It will not grow: no station is within a walk.
prospect-no-service = It will not grow: no train goes anywhere from its station.
prospect-needs-street = It will grow once a street reaches it.
prospect-grown = It has grown as far as it can.
prospect-site = Being built: { $building }.
prospect-ripe = Ripe for { $zone }. Builders come sooner to a busy station.
prospect-waiting = Waiting for a value of { $value }, which brings { $zone }.
tip-maps = Maps of towns and passengers ({ -key-control-maps })
map-catchment = Catchment
map-value = Land value
map-population = Population
map-unserved = Not served
map-crowding = Crowding
map-time = Travel time
scale-catchment = { $minutes } min on foot | At a station
scale-value = Fields | Towers
scale-population = Few | { $people } residents a tile
scale-unserved = Few | Many people whom the railway does not carry
scale-crowding = Room for all | Packed, or left behind
scale-traffic = Empty | Full in the rush hour
map-traffic = Roads
scale-time = At { $station } | { $minutes } min or more. Click any station.

## Money

account-title = Account
account-today = Today
account-yesterday = Yesterday
account-people = Passengers
account-income = Income
account-costs = Costs
account-profit = Profit
books-fares = Fares
books-takings = Businesses
books-running = Running trains
books-upkeep = Upkeep
books-staff = Business costs
books-interest = Interest
books-building = Building
books-trains = New trains
books-land = Land
books-grants = Grants
company-books = Books
company-charts = Charts
company-earners = Profits
company-news = News
company-years = Years
company-own = Your company
company-rival-1 = Aoba Railway
company-rival-2 = Hinode Railway
company-rival-3 = Tsubame Lines
maker-map = Map
maker-rules = Rules
terms-unlimited = Unlimited
terms-difficulty = Difficulty
terms-easy = Easy
terms-normal = Normal
terms-hard = Hard
tip-difficulty = On Easy a line pays for itself in days and towns shoot up. On Normal and Hard both take weeks
terms-offers = Offers
terms-offers-on = The world asks for things
tip-offers = Subsidies, new colleges and towns, and expositions. Each can be refused
terms-era = Era
terms-era-on = Years go by
tip-era = New trains come on sale, old ones wear out, and cars take more of the trade
terms-year = First year
terms-days-per-year = Days in a year
terms-rivals = Rivals
tip-rivals = Companies that the computer runs, with your tools and at your prices
terms-strength = Strength
terms-weak = Weak
terms-fair = Fair
terms-strong = Strong
project-college = A college
project-hospital = A hospital
project-stadium = A stadium
project-new-town = A new town
offer-subsidy = { $name } offers { $sum } for a station with trains by day { $day }.
offer-project = { $name } is planned. It goes to the best-served station after day { $day }.
offer-exposition = An exposition draws evening crowds to { $name } from day { $first } to day { $day }. Carry { $people } people from there for { $sum }.
offers-none = Nobody is asking for anything at present.
offers-leading = At present that is { $station }.
offers-show = Show
offers-refuse = Refuse
news-year = { $year } has ended. Its report is in the Company panel.
news-new-stock = New on sale: { $name }.
news-project-built = { $name } has opened beside the best-served station.
news-offer-met = { $company } receives { $sum } for serving { $name }.
news-offer-lapsed = An offer has lapsed: { $name }.
news-rival-opens = { $company } has opened { $line }.
news-rival-fails = { $company } is failing. You can buy it in the Company panel.
line-age = Years old: { $years }
tip-age = They cost { $percent }% more to run than new trains
line-renew = Renew for { $price }
years-renew = Renew all worn trains for { $price }
years-next = On sale from { $year }: { $name }
years-none = The first report comes at the end of the year.
years-best = Best: { $line }, { $sum }
years-worst = Worst: { $line }, { $sum }
rivals-profit = Profit yesterday
rivals-buy = Buy it for { $price }
rivals-hint = Your lines may call at their stations, for a toll. A rival that is in the red overnight can be bought.
company-stations = Stations
company-businesses = Businesses
company-bank = Bank
company-worth = Cash less loan
company-loan = Loan, up to { $credit } at { $percent }% a day
company-borrow = Borrow all
company-repay = Repay
company-set-loan = Loan
tip-loan = Type the loan that you want to have.
company-fares = Fares, in per cent of the usual
company-set-out = Set out
company-arrived = Arrived
company-travelling = Travelling
company-gave-up = Gave up
tip-fares = Dearer fares turn people away, and so slow the towns' growth.
chart-profit = Profit by day
axis-day = Day
axis-people = People
axis-money = ¥
chart-passengers = Passengers an hour
trouble-debt = { $nights ->
    [0] The company is bankrupt.
    [one] You are in the red, and will be bankrupt at midnight. Borrow, or sell trains.
   *[other] You are in the red, and will be bankrupt in { $nights } midnights. Borrow, or sell trains.
}

## Goals and news

goals-title = Goals
goal-population = { $people } residents in all
goal-town = { $people } residents in { $town }
goal-passengers = { $people } passengers in 24 hours
goal-money = { $sum } in cash, less the loan
goal-profit = { $sum } profit in 24 hours
goal-link = { $from } to { $to } in { $minutes } min
goal-carried = { $percent }% of passengers get there
goal-punctual = { $percent }% of trains on time
goal-frequency = A departure from { $town } every { $minutes } min
goal-won-by = Win by day { $day }
advice-punctual = Departures within a minute of their time in the last 24 hours. Only lines with a timetable count. Slack in a timetable absorbs delays.
advice-frequency = The longest gap between departures from the town in the last 24 hours, from 07:00 to 22:00.
advice-won-by = Meet all the other goals by the end of that day.
goals-optional = Optional, for a better grade
tip-grades = Half of these earn silver, and all earn gold. Once met, each stays met.
grade-bronze = Bronze
grade-silver = Silver
grade-gold = Gold
goal-unlinked = No journey yet. Hover over the goal to learn why.
advice-growth = Towns grow where trains reach many jobs and shops quickly. Click a plot to learn what it waits for.
advice-passengers = Those who arrived in the last 24 hours. More come when trains are frequent, fast and cheap.
advice-money = Company shows what each line earns and costs. A loan does not count as money.
advice-link = From one town's name to the other's: the walk to a station, the wait, the ride as trains really run, and any changes. Each name must be within a station's catchment. To change, people walk only between stations that are close together. The diagram ({ -key-control-diagram }) shows where trains lose time.
advice-carried = People give up after an hour on the platform. Run longer trains, or more of them.
news-time = Day { $day }, { $time }
goal-deadline = { $left ->
    [-1] The deadline was day { $day }.
    [0] All at once, by midnight.
   *[other] All at once, by the end of day { $day }.
}
briefing-means = You have { $money }, and can borrow { $credit }.
briefing-begin = Begin
verdict-won = Well run!
verdict-won-on = You met every goal on day { $day }.
verdict-late = Out of time
verdict-late-why = The deadline has passed before all the goals were met.
verdict-bankrupt = Bankrupt
verdict-bankrupt-why = The company was in the red for three midnights in a row.
verdict-next = Another scenario
verdict-again = Try again
verdict-go-on = Play on
news-none = Nothing has happened yet.
news-first-passengers = Your first passengers have arrived at { $station }.
news-crowded = { $people } people could not get a train at { $station }. Run more or longer ones.
news-landmark = New near { $station }: { $building }.
news-population = The population has passed { $people }.
news-decline = { $town } is running down for want of trains.
news-solvent = You are out of the red.
news-stepped-aside = A train had to leave the track at { $station } to let others through. Add a platform or a loop, or run fewer trains.
news-failure = { $train } has broken down. The repair will take { $minutes } min.
news-snow = Snow is coming. Trains will run slowly all day tomorrow.
news-work-dropped = Work that was waiting for a train can no longer be done. Its price has been refunded.
news-shut-crossing = { $town } is angry about a level crossing that is often shut, and grows more slowly.
news-festival = { $station } holds a festival tomorrow. Crowds will come from 16:00, and go home from 20:00.
news-goal = Goal met: { $goal }.
news-days-left = { $days ->
    [one] This is the last day.
   *[other] { $days } days are left.
}

## Tutorial

lesson-step = Step { $step } of { $steps }
lesson-next = Next
lesson-skip = Skip

## Names of content

name-commuter = Commuter
name-railcar = Railcar
name-tank = Tank engine
name-interurban = Interurban
name-steam_express = Steam express
name-mountain_steam = Mountain steam
name-riveted = Early commuter
name-railbus = Petrol railbus
name-streamliner = Streamliner
name-diesel_express = Diesel express
name-bullet = Bullet train
name-panorama = Panorama express
name-mountain = Mountain electric
name-double_deck = Double-deck commuter
name-battery = Battery unit
name-arrow = Super high-speed set
name-suburban = Suburban
name-subway = Subway
name-tram_train = Tram-train
name-express = Express
name-tilting = Tilting express
name-highspeed = High-speed set
name-diesel = Diesel-hauled
name-bus = Town bus
name-quarry = Quarry
name-cement_works = Cement works
name-forestry = Logging camp
name-sawmill = Sawmill
name-builders_yard = Builders' yard
name-oil_port = Oil port
name-oil_depot = Oil depot
name-farm_coop = Farm co-op
name-fishing_port = Fishing port
name-market = Wholesale market
name-works = Parts works
name-container_port = Container port
name-electric_loco = Electric locomotive
name-diesel_loco = Diesel locomotive
name-heavy_loco = Heavy electric locomotive
name-shunter = Shunter
name-limestone = Limestone
name-cement = Cement
name-logs = Logs
name-timber = Timber
name-oil = Oil
name-produce = Produce
name-fish = Fish
name-containers = Containers
name-hopper = Hopper
name-cement_wagon = Cement wagon
name-stake_wagon = Stake wagon
name-tank_wagon = Tank wagon
name-cold_van = Cold van
name-container_flat = Container flat
name-carriage = Carriage
name-minibus = Minibus
name-double_decker = Double-decker
name-coach = Coach
name-tram = Low-floor tram
name-bogie_tram = Bogie tram
name-heritage_tram = Heritage tram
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
name-house_gabled = Gabled house
name-house_hipped = Hip-roof house
name-house_modern = Modern house
name-house_old = Old house
name-house_twin = Twin houses
name-house_corner = Corner house
name-shop_awning = Shop
name-shop_row = Row of shops
name-shop_corner = Corner shop
name-convenience_store = Mini-market
name-bathhouse = Bathhouse
name-flats_small = Small flats
name-inn = Inn
name-flats_balcony = Balcony flats
name-flats_stepped = Terraced flats
name-flats_slab = Block of flats
name-office_small = Offices
name-office_brick = Brick offices
name-building_signs = Bars and diners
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
name-farmhouse_thatched = Thatched farm
name-greenhouse = Greenhouse
name-rice_store = Rice store
name-farm_silo = Silo
name-house_bungalow = Bungalow
name-house_narrow = Narrow house
name-house_terrace = Terraced houses
name-house_garden = House and garden
name-house_shed_roof = Studio house
name-house_machiya = Town house
name-house_western = Villa
name-apartment_wooden = Lodging house
name-shop_ramen = Noodle bar
name-shop_florist = Florist
name-post_office = Post office
name-petrol_station = Petrol station
name-pachinko = Pachinko hall
name-clinic = Clinic
name-police_box = Police box
name-shop_arcade = Arcade
name-cafe_terrace = Café
name-workshop = Workshop
name-school_small = Primary school
name-supermarket = Supermarket
name-flats_corner = Corner flats
name-flats_courtyard = Courtyard flats
name-office_ribbon = Modern offices
name-bank = Bank
name-cinema = Cinema
name-hospital = Hospital
name-town_hall = Town hall
name-tower_twin = Twin towers
name-tower_needle = Needle tower
name-tower_terrace = Terraced tower
name-tower_slab = Slab tower
name-tower_crown = Crown tower
name-factory_chimney = Works
name-hotel_grand = Grand hotel
name-onsen = Hot-spring inn
name-pagoda = Pagoda
name-stadium = Stadium
name-building_site = Building site
name-building_frame = Steel frame
name-building_crane = Tower crane
name-vacant_lot = Vacant lot

## The timetable workbench

bench-title = Diagram
bench-open = Diagram ({ -key-control-diagram })
bench-no-route = This line has no track to run on.
pane-conflicts = { $count ->
    [0] Conflicts
   *[other] Conflicts ({ $count })
}
pane-platforms = Platforms
pane-solver = Solver
pane-rehearsal = Rehearsal
pane-delays = Delays
pane-duties = Duties
duties-none = This line has no trips today by a timetable.
duties-summary = Today's { $trips } trips take no fewer than { $needed } { $needed ->
    [one] train
   *[other] trains
}; the line has { $trains }. A dashed line is an empty move.
duties-train = Duty { $number }
duties-turn = { $trip }, free at { $station } from { $time }
trip-name = { $time } { $line }
platform-number = Platform { $number }
diagram-move-all = Move all trips
diagram-move-one = Move one
diagram-now = Now
diagram-trip = { $trip }  ·  drag to move it, click to follow it, right-click to cancel it
diagram-cancelled = { $trip } is cancelled  ·  right-click to run it
diagram-stop = { $trip }  ·  drag to lengthen this stop, right-click to run through
diagram-pass = { $trip }  ·  right-click to stop here
diagram-ran = { $train }  ·  click to follow it
diagram-longer = Stop { $seconds } s
diagram-later = { $minutes } min
diagram-help = Thin lines are the plan, and broad ones what ran. Grey bands are single track, where lines must not cross. Drag a train's line or one of its stops to change the plan. Right-click the background to add an extra train. Drag it to pan, and turn the wheel to zoom.
conflict-none = No conflict in the next 24 hours.
conflict-untimed = { $count ->
    [one] { $lines } has no timetable, so it has no plan to check. The solver can write one.
   *[other] { $lines } have no timetables, so they have no plans to check. The solver can write them.
}
conflict-opposing = The { $first } needs the same track as the { $second }, between { $from } and { $to }.
conflict-headway = The { $first } is too close behind the { $second }, between { $from } and { $to }.
conflict-platform = The { $first } finds its platform at { $from } taken by the { $second }.
conflict-turn = The { $first } has no train: the { $second } is not back at { $from } in time.
conflict-mark = { $time } { $kind ->
    [0] trains meet
    [1] too close
    [2] platform taken
   *[3] no train
}
solver-every = Every
solver-minutes = min
solver-solve = Solve
solver-help = Say how often each line should run. The solver finds times, meets and overtakes with no conflict, and keeps clear of the timetables that you leave unticked.
solver-solved = It can be done with no conflict, by { $trains } { $trains ->
    [one] train.
   *[other] trains.
}
solver-use = Use this timetable
solver-off-peak = Half as often outside the peaks
solver-loops = Trains will wait at { $count ->
    [one] a loop
   *[other] { $count } loops
} with no station.
solver-nearest = Use the nearest that fits: every { $minutes } min
solver-refund = { $sum } back
solver-full-track = It does not fit. The bottleneck is the track between { $from } and { $to }, needed { $load }% of the time.
solver-full-station = It does not fit. The bottleneck is a platform at { $from }, needed { $load }% of the time.
solver-no-remedy = A few loops or platforms would not be enough, or have no room. Ask for fewer trains, or double the track.
solver-out-of-step = Intervals fit together best when they are the same, or the longest is a multiple of the others.
solver-undecided = The solver found no answer either way. Try longer intervals, or fewer lines at once.
solver-new-station = the new station
solver-platform = Add a platform at { $station }
solver-loop = Add a station with a loop between { $from } and { $to }
solver-build = Build and use it
rehearsal-help = A draft stops the clock. Change timetables, buy trains and lay track: the next 24 hours are run in the background with and without your changes. Then commit them, or discard them and pay nothing.
rehearsal-begin = Begin a draft
rehearsal-running = Running the next 24 hours…
rehearsal-change = { $before } › { $after }
rehearsal-gave-up = Gave up
rehearsal-load = Fullest
rehearsal-journey = End to end
draft-summary = { $steps ->
    [0] Draft: no changes yet. The clock is stopped.
    [one] Draft: 1 change, for { $cost }. The clock is stopped.
   *[other] Draft: { $steps } changes, for { $cost }. The clock is stopped.
}
draft-commit = Commit
draft-discard = Discard
delays-punctual = On time
delays-worst = Worst delay
delays-places = Time lost at
delays-none = No train here is late.
delays-no-record = Figures come once a train with a timetable has left a station.
delays-trains = Late now. Click one to learn why.
late-at = at { $station }
late-before = before { $station }
late-for-train = { $train } waited { $minutes } min { $place } for { $other }.
late-for-punctual = { $train } waited { $minutes } min { $place } for { $other }: their times conflict.
late-standing-in = { $train } started { $minutes } min late { $place }, its train standing in for { $other }.
late-held = { $train } was held { $minutes } min { $place } by your order.
late-failure = { $train } broke down for { $minutes } min { $place }.
late-crowding = { $train } lost { $minutes } min { $place } because of crowding.
late-no-route = { $train } had no route for { $minutes } min { $place }.
late-turn = { $train } started { $minutes } min late { $place }: no train was back in time.
export-title = Export
export-diagram = This diagram, as SVG
export-line = Timetable of { $name }, as CSV
export-station = Departures from { $name }, as CSV

## Keys

control-up = Move up
control-left = Move left
control-down = Move down
control-right = Move right
control-turn-left = Turn left
control-turn-right = Turn right
control-zoom-in = Zoom in
control-zoom-out = Zoom out
control-cut-higher = Cut higher
control-cut-lower = Cut lower
control-see-through = See through
control-minimap = Minimap
control-fly = Fly through the minimap
control-plan = Plan view
control-maps = Maps
control-reservations = Reservations
control-pause = Pause
control-speed-one = Speed 1×
control-speed-two = Speed 4×
control-speed-three = Speed 16×
control-speed-four = Speed 64×
control-speed-five = Top speed
control-diagram = Diagram
control-raise = Raise, or turn
control-lower = Lower, or mirror
control-start-line = Start the new line
control-clear = Demolish the selection
control-switch = Editor or game
control-help = Help
control-statistics = Drawing statistics
control-screenshot = Screenshot
settings-keys = Keys
settings-keys-hint = Click a key, and press the new one. If that is taken, the two change places.
settings-keys-press = Press a key…
settings-keys-reset = Back to the usual keys

## Light, seasons, sound and language

settings-general = General
settings-language = Language
settings-no-font = Japanese needs a font such as Noto Sans CJK or M+. On Debian or Ubuntu, install fonts-mplus.
settings-season = Season
settings-weather = Weather
weather-clouds = Clouds
weather-rain = Rain
weather-snow = Snow
weather-mist = Mist
menu-photo = Photo mode
photo-take = Take a photo
photo-time-lapse = Time-lapse
photo-time-lapse-tip = Saves an animated picture of this view, from when the game was opened until now
photo-done = Done
settings-calendar = Calendar
season-spring = Spring
season-summer = Summer
season-autumn = Autumn
season-winter = Winter
settings-volume = Volume
settings-volume-railway = Trains and bells
settings-volume-building = Building
tip-see-through = See through trees, then buildings too ({ -key-control-see-through })
picture-baking = Drawing…

## Players' own content

settings-content = Your content
settings-content-copy = Copy the folder's path
content-reloaded = Your content has changed, and was loaded again.
content-skipped = Skipped: { $why }

## Damage

ask-fall-back = “{ $name }”, from { $time }, is whole. Your other saves are under Load.
ask-fall-back-yes = Open that one
ask-rescued = Ensen stopped unexpectedly last time. Your game was rescued as “{ $name }”.
refused-departures = That timetable has too many periods and single departures
refused-too-many = The game has as many lines or trains as it can hold

## Freight

map-freight = Freight
scale-freight = Dashed: by lorry. Solid: by rail. Put a station within 4 tiles of each end, and run a line between them.
scale-no-industry = This map has no industry yet. The Build tool can found some.
so-many-tonnes = { $tonnes } t
tonnes-a-day = { $tonnes } a day
industry-makes = Makes: { $cargo }
industry-takes = Wants: { $cargo }
industry-of-town = { $name }, { $town }
industry-stock = In stock, brought by rail
industry-output = Output in a day
industry-price = Pays for a tonne
industry-customer = Customer
industry-by-rail = Delivered by rail
industry-by-lorry = Lorries take it all. Run wagons from a station within 4 tiles to one by a customer.
industry-no-customer = Nobody on this map wants it.
industry-growth = It grows on each day that the railway delivers { $percent }% of its output.
industry-neglected = Too little goes by rail. It shrinks from the third such day.
industry-builders = While it has stock, towns around it build faster and higher, and your track costs less.
industry-flows = Show what flows
contract = { $bonus } for { $tonnes } more of { $cargo } from { $from } to { $to }, by { $time }
cargo-for = { $tonnes } { $cargo } for { $to }
cargo-late = { $tonnes } { $cargo } for { $to }, overdue
station-no-cargo = Nothing is waiting. Cargo comes once a line with the right wagons leads to a customer.
wagon-add = Add wagons
wagon-seats = { $people } seats
line-engines = Engines
locomotive-summary = { $name } · { $speed } km/h · { $power } kW · { $price }
haul-level = { $tonnes } when full, at up to { $speed } km/h
haul-climb = { $tonnes } when full: { $speed } km/h on the { $gradient }‰ climb
haul-run-up = { $tonnes } when full: it cannot start on the { $gradient }‰ climb. Add an engine.
line-find-path = Find a path
tip-find-path = Fits enough trips for its cargo between the timetabled trains, outside the peaks, with waits in loops.
line-no-path = There is no room between the other trains. Add a loop that is long enough for this one.
stop-full-load = Wait for a full load
stop-full-load-minutes = min at most
wait-loading = Loading at { $station }, until { $time } at the latest
wait-handling = Loading at { $station }
service-drop = Drop wagons at
service-drop-name = { $line }, wagons for { $station }
option-freight = Freight
option-wired = Wired
tip-wired = Track without wires is cheaper to lay and to keep. Only diesels can run on it.
option-rewire = Wires
hint-wire = Drag along track.
preview-wire = Put up
preview-unwire = Take down
preview-terminal = { $station } serves: { $industries }
preview-terminal-idle = { $station }: no industry within 4 tiles
no-wire = Its trains are electric, and the track from { $from } to { $to } is not all wired. Wire it, or choose diesels.
refused-wagons = A train has at most 4 engines and 40 wagons
refused-needs-hills = It needs a hillside
refused-needs-woods = It needs woods around it
refused-needs-shore = It needs a shore
refused-needs-town = It needs a town nearby
plot-materials = Materials come by rail: the town builds faster and higher, and your track costs { $percent }% less.
goal-freight = { $tonnes } of freight in 24 hours
advice-freight = The Freight map shows who makes what. Longer trains carry more in each path.
maker-industries = Industries
news-industry-grows = { $name } is growing, thanks to the railway.
news-industry-warns = { $name } will shrink in two days unless more goes by rail.
news-industry-shrinks = { $name } is shrinking.
news-industry-offers = { $name } offers a contract. The Freight map has its terms.
news-industry-pays = { $name } has paid for its contract.
