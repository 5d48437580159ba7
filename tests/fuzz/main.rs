//! Spoilt scenarios, packs, saves and models. Whatever a reader accepts is drawn and simulated. Nothing may
//! panic, hang or run away with memory.
//!
//! `ENSEN_FUZZ_SECONDS` lengthens each test, and `ENSEN_FUZZ_SEED` is the first seed to try.

mod spoil;

use ensen_planning::{Journal, Overlay, Shading};
use ensen_sim::{Actor, Command, Game, ScenarioRules};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use ensen_art::Zoom;
use ensen_art::texel::Daylight;
use ensen_content::{Content, content_files};
use ensen_formats::{Opened, Pack, open, scenario, write_save};
use ensen_view::looks::Art;
use ensen_view::paint::Bands;
use ensen_view::wireframe::Sketch;
use ensen_view::{Atlas, Camera, Cull, Frame, Rotation, Scene};
use ensen_world::{Catalogue, Facing, Order, Structure, Tile, TilePos, World};
use glam::IVec2;
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

#[global_allocator]
static MEMORY: peak_alloc::PeakAlloc = peak_alloc::PeakAlloc;
const MOST_MB: f32 = 1000.0;
const HANG: Duration = Duration::from_secs(120);

static CONTENT: LazyLock<Content> =
    LazyLock::new(|| Content::with_folder(&fixture("content")).unwrap());

static BUILT_IN: LazyLock<Arc<Catalogue>> =
    LazyLock::new(|| Content::built_in().unwrap().catalogue);

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1").join(name)
}

/// `case` says whether its file was accepted. Enough must be, or only the first checks are tested.
fn fuzz(least_cases: u64, mut case: impl FnMut(&mut Random) -> bool + Send + 'static) {
    // There is one allocator, so tests take turns, or a peak could be another's.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    MEMORY.reset_peak_usage();
    let setting = |name| std::env::var(name).map_or(0, |value| value.parse::<u64>().unwrap());
    let (first, seconds) = (setting("ENSEN_FUZZ_SEED"), setting("ENSEN_FUZZ_SECONDS"));
    let (sender, outcomes) = channel();
    std::thread::spawn(move || {
        let started = Instant::now();
        let seeds = (first..)
            .take_while(|seed| seed - first < least_cases || started.elapsed().as_secs() < seconds);
        seeds.for_each(|seed| sender.send(Some(case(&mut Random::seed_from_u64(seed)))).unwrap());
        sender.send(None).unwrap();
    });
    let mut accepted = 0;
    for seed in first.. {
        match outcomes.recv_timeout(HANG) {
            Ok(Some(is_accepted)) => accepted += u64::from(is_accepted),
            Ok(None) => {
                println!(
                    "{} cases, {accepted} accepted, at most {:.0} MB",
                    seed - first,
                    MEMORY.peak_usage_as_mb()
                );
                return assert!(accepted > (seed - first) / 10, "only {accepted} were accepted");
            }
            Err(RecvTimeoutError::Timeout) => panic!("seed {seed} hangs"),
            Err(RecvTimeoutError::Disconnected) => panic!("seed {seed} panics"),
        }
        assert!(
            MEMORY.peak_usage_as_mb() < MOST_MB,
            "seed {seed} takes {} MB",
            MEMORY.peak_usage_as_mb()
        );
    }
}

fn atlas(content: &Content, zoom: Zoom) -> Atlas {
    Atlas::new(Arc::new(Art::new(content.library.clone(), &content.catalogue).unwrap()), zoom)
}

fn draw(game: &Game, atlas: &mut Atlas, zoom: Zoom, random: &mut Random) {
    let (world, area) = (game.world(), game.world().area());
    let (cars, signals, crowds, gates) = (
        game.rail().cars(area, random.random()),
        game.rail().signals(area),
        game.passengers().crowds(area),
        game.rail().gates(area),
    );
    let (mut drivers, first) =
        (ensen_sim::Motors::default(), area.in_squares_of(ensen_world::CHUNK));
    game.move_motors(
        &mut drivers,
        first.tiles().map(|it| world.square_area(ensen_world::CHUNK_LEVEL, it)),
    );
    let motors: Vec<_> = drivers.within(area, 1.0).collect();
    let scene = Scene {
        cars: &cars,
        signals: &signals,
        crowds: &crowds,
        gates: &gates,
        motors: &motors,
        ..Scene::of(world)
    };
    let camera = Camera::over(world, area.centre(), *Rotation::ALL.choose(random).unwrap(), zoom);
    let mut frame = Frame::whole(camera.projection(), camera.viewport(IVec2::new(480, 300)));
    frame.stack(&scene, atlas, Cull::DropHidden);
    Bands::default().paint(
        &frame.passes()[0],
        atlas,
        &Daylight::at(18.5, 0.0),
        &mut vec![0; frame.viewport.area()],
    );
}

/// All that the window would do with a game. In the end it must still make a save that opens.
fn play(mut opened: Opened, atlas: &mut Atlas, random: &mut Random) {
    let (game, mut journal) = (&mut opened.game, Journal::default());
    for _ in 0..2 {
        draw(game, atlas, Zoom::ALL[0], random);
        Sketch::of(game.world());
        game.fleet().ids().for_each(|id| {
            drop((game.rail().status(id), game.rail().train_name(id), game.fleet()[id].load()))
        });
        game.rules().goals.iter().for_each(|goal| _ = game.standing(goal));
        for (id, _) in game.world().stations() {
            drop((
                game.rail().departures(id, 6),
                game.passengers().life_at(id),
                game.passengers().crowding(id),
                game.demand().catchment(id, game.world()),
            ));
        }
        for overlay in [Overlay::LandValue, Overlay::Crowding, Overlay::Unserved] {
            Shading::of(game, overlay, game.world().area(), 8);
        }
        let lift = game
            .world()
            .network()
            .pieces()
            .choose(random)
            .map(|(id, _)| Command::Build(Order::Lift(id)));
        let order = game.fleet().ids().choose(random).map(Command::Reverse);
        lift.into_iter()
            .chain(order)
            .filter(|_| random.random_ratio(1, 3))
            .for_each(|command| drop(game.apply(Actor::PLAYER, &command)));
        (0..700).for_each(|_| journal.tick(game));
    }
    if let Err(error) = opened.in_catalogue(&CONTENT.catalogue) {
        panic!("it no longer opens: {error}");
    }
}

#[test]
fn spoilt_scenarios_are_refused_or_play_safely() {
    let (text, mut atlas) =
        (std::fs::read_to_string(fixture("scenario.ron")).unwrap(), atlas(&CONTENT, Zoom::ALL[0]));
    fuzz(400, move |random| {
        let spoilt = spoil::text(&text, random);
        let opened = scenario::read("fuzz", spoilt.as_bytes(), &CONTENT.catalogue);
        opened.map(|opened| play(opened, &mut atlas, random)).is_ok()
    });
}

#[test]
fn spoilt_saves_are_refused_or_play_safely() {
    let (folder, mut atlas) = (tempfile::tempdir().unwrap(), atlas(&CONTENT, Zoom::ALL[0]));
    let (old, new) = (fixture("game.ensen"), folder.path().join("new.ensen"));
    write_save(&new, &open(&old, &CONTENT.catalogue).unwrap(), Default::default()).unwrap();
    let saves = [old, new].map(|path| std::fs::read(path).unwrap());
    fuzz(1200, move |random| {
        let path = folder.path().join("fuzz.ensen");
        std::fs::write(&path, spoil::save(saves.choose(random).unwrap(), random)).unwrap();
        open(&path, &CONTENT.catalogue).map(|opened| play(opened, &mut atlas, random)).is_ok()
    });
}

#[test]
fn spoilt_models_are_left_out_or_draw_safely() {
    let (files, folder) = (content_files(&fixture("content")), tempfile::tempdir().unwrap());
    fuzz(60, move |random| {
        // Reading the built-in models takes most of the time, so each case spoils many copies.
        let spoilt = |file: &Path, random: &mut Random| match std::fs::read_to_string(file) {
            Ok(text) if !text.starts_with("VOX") => spoil::text(&text, random).into_bytes(),
            _ => spoil::bytes(std::fs::read(file).unwrap(), random),
        };
        for file in &files {
            let name = file.file_name().unwrap().to_str().unwrap();
            let bytes = if random.random_ratio(1, 3) {
                spoilt(file, random)
            } else {
                std::fs::read(file).unwrap()
            };
            std::fs::write(folder.path().join(name), bytes).unwrap();
            for copy in (0..4).filter(|_| name != "catalogue.ron") {
                std::fs::write(folder.path().join(format!("{copy}{name}")), spoilt(file, random))
                    .unwrap();
            }
        }
        let content = Content::with_folder(folder.path()).unwrap();
        let (catalogue, zoom) = (&content.catalogue, Zoom::ALL[random.random_range(0..3)]);
        let mut atlas = atlas(&content, zoom);
        let added: Vec<_> = catalogue.structure_kinds().skip(BUILT_IN.structures.len()).collect();
        for (id, kind) in &added {
            let mut world =
                World::new(catalogue.clone(), kind.size.max(IVec2::splat(2)) + 2, |_| {
                    Tile::flat(0)
                });
            world
                .build(|builder| {
                    builder.raise(Structure::new(
                        *id,
                        TilePos::new(1, 1),
                        Facing::South,
                        random.random(),
                    ))
                })
                .ok();
            draw(
                &Game::draft(world, ScenarioRules::default(), Vec::new()),
                &mut atlas,
                zoom,
                random,
            );
        }
        if let Ok(Opened { mut game, .. }) = open(&fixture("game.ensen"), catalogue) {
            (0..700).for_each(|_| game.tick());
            draw(&game, &mut self::atlas(&content, Zoom::ALL[0]), Zoom::ALL[0], random);
        }
        added.len() > 3
    });
}

const STORY: &str = r#"optional_goals: [WonBy(2), Punctual(90)], growth_limits: [(from: (0, 0), to: (9, 9), up_to: Houses)],
    events: [
        (name: "a", then: [Say({"en": "Hello"}), Grant(5000), Unlock("express"), AllowDays(3), Build(kind: "kiosk", at: (12, 9))]),
        (name: "b", when: [After("a"), Time(1, "00:00")], then: [Town(name: "New", at: (30, 8), radius: 4), Road((2, 2), (20, 3)),
            Track(from: (4, 5), to: (30, 5)), Station(name: "North", from: (6, 5), to: (9, 5)), Demolish((3, 3), (8, 22))]),
        (name: "c", when: [HoursAfter("b", 0), StationNear((5, 20), 200)], then: [Goals([Frequency(town: "New", minutes: 30)])]),
    ],"#;

#[test]
fn spoilt_packs_are_refused_or_play_safely() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut atlas) = (folder.path().join("fuzz.ensenpack"), atlas(&CONTENT, Zoom::ALL[0]));
    let opened = ensen_formats::open_draft(
        &fixture("scenario.ron"),
        &CONTENT.catalogue,
        &Default::default(),
    )
    .unwrap();
    let text = opened.origin.revised(&opened.game).unwrap().replacen(
        "version: 2,",
        &format!("version: 2, {STORY}"),
        1,
    );
    let name = |path: &Path| path.file_name().unwrap().to_str().unwrap().to_owned();
    let files = content_files(&fixture("content"))
        .into_iter()
        .map(|it| (name(&it), std::fs::read(it).unwrap()));
    let bundle = ensen_world::Bundle::new(files.collect());
    fuzz(80, move |random| {
        let (mut pack, _kept) =
            (Pack { scenario: text.clone().into(), bundle: bundle.clone() }, &folder);
        let is_zip_spoilt = random.random_ratio(2, 3);
        if !is_zip_spoilt {
            pack.scenario = text.replace(STORY, &spoil::text(STORY, random)).into();
        }
        pack.write(&path, b"a picture").unwrap();
        if is_zip_spoilt {
            std::fs::write(&path, spoil::bytes(std::fs::read(&path).unwrap(), random)).unwrap();
        }
        // Only a game with just that content can be drawn with this atlas.
        let opened = open(&path, &BUILT_IN);
        let is_same = |it: &&Opened| it.game.world().catalogue().bundle == bundle;
        opened.iter().filter(is_same).for_each(|it| play(it.clone(), &mut atlas, random));
        opened.is_ok()
    });
}
