//! Turns a version 1 save into the stored types of today. It knows nothing of the running game.

mod fares;
mod ids;
mod railway;
mod types;

use ensen_stored as new;
use serde::de::DeserializeOwned;

use self::fares::Fares;
use self::ids::Ids;
use self::types as old;

/// The only company that there was.
const PLAYER: u8 = 0;

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    postcard::from_bytes(bytes).map_err(|error| match error {
        postcard::Error::SerdeDeCustom => {
            "a value in it is out of range, or a list is over its limit".to_owned()
        }
        _ => error.to_string(),
    })
}

pub fn label(bytes: &[u8]) -> Result<new::Label, String> {
    let old::Label { title, time, population, money, picture: (width, rgba) } = decode(bytes)?;
    Ok(new::Label { title, time, population, money, picture: new::Picture { width, rgba } })
}

pub fn contents(bytes: &[u8]) -> Result<(new::Session, new::Map, new::Game), String> {
    let file: old::File = decode(bytes)?;
    let kind = |(name, size)| new::StructureKind { name, size };
    let kinds = new::Kinds {
        structures: file.structure_kinds.into_iter().map(kind).collect(),
        trees: file.tree_kinds,
        stock: file.stock_kinds,
    };
    let (ids, next_station) = (
        Ids::of(&file.state, &file.structures),
        ids::next_station(&file.state, file.stations.len()),
    );
    let game =
        game(file.state, &kinds, &ids).ok_or("it holds something that it has no name for")?;
    let station = |(id, name)| new::Station { id, name, owner: PLAYER, stops: Vec::new() };
    let map = new::Map {
        size: file.size,
        next_station,
        road_spans: Vec::new(),
        tramways: Vec::new(),
        next_town: file.towns.len() as u32,
        kinds,
        buildings: file.structures.into_iter().map(building).collect(),
        track: by_id(file.pieces).map(piece).collect(),
        stations: by_id(file.stations).map(station).collect(),
        towns: (0..).zip(file.towns).map(|(id, (name, at))| new::Town { id, name, at }).collect(),
    };
    let (at, rotation, zoom) = file.camera;
    Ok((
        new::Session {
            origin: file.origin,
            camera: new::Camera { at, rotation, zoom },
            lesson: 0,
            content: Vec::new(),
            draft_steps: None,
        },
        map,
        game,
    ))
}

fn by_id<T>(slots: Vec<Option<T>>) -> impl Iterator<Item = (u32, T)> {
    (0..).zip(slots).filter_map(|(id, slot)| Some((id, slot?)))
}

fn building(structure: old::Structure) -> new::Building {
    let old::Structure { at: (x, y), level, kind, facing, variant, is_owned } = structure;
    new::Building { x, y, level, kind, facing, variant, owner: is_owned.then_some(PLAYER) }
}

fn piece((id, piece): (u32, old::Piece)) -> new::Piece {
    let ((x, y), heading, level) = piece.start;
    let (turn, before, after) = match piece.shape {
        old::Shape::Straight { tiles } => (0, tiles, 0),
        old::Shape::Curve { turn, before, after } => (turn, before, after),
    };
    new::Piece {
        id,
        x,
        y,
        heading,
        level,
        turn,
        before,
        after,
        rise: piece.rise,
        bed: piece.bed.into(),
        platform: piece.platform.map(|(station, style, sides)| new::Platform {
            rank: 0,
            station,
            style: style.into(),
            sides: sides.into(),
        }),
        signals: piece.rules.map(|(signal, _)| signal.into()),
        barred: piece.rules.map(|(_, is_barred)| is_barred),
        unwired: false,
        owner: PLAYER,
    }
}

fn game(state: old::State, kinds: &new::Kinds, ids: &Ids) -> Option<new::Game> {
    let site = |(plan, station, done_at_tick): (old::Structure, _, _)| {
        let old::Structure { at, kind, facing, variant, .. } = plan;
        Some(new::Site {
            kind: structure_name(kind, kinds)?,
            at,
            facing,
            variant,
            station,
            done_at_tick,
        })
    };
    let news = |(number, time, old, place)| {
        Some(new::News { number, time, story: story(old, kinds)?, place })
    };
    let (tick, start, rate) = state.clock;
    let [set_out, arrived, gave_up, left_behind] = state.people.census;

    let fares = Fares::of(&state);
    let (lines, vehicles) =
        railway::lines(state.lines, state.services, (kinds, ids, &fares), start)?;
    // Costs fell due on each hour of the clock face.
    let into_hour = (start.rem_euclid(3600) as u64 + tick % 14_400 * u64::from(rate) / 4) % 3600;
    let meters_read_at = tick.saturating_sub((into_hour * 4).checked_div(rate.into())?);
    Some(new::Game {
        freight: Default::default(),
        story: Default::default(),
        career: Default::default(),
        rules: rules(state.brief, kinds)?,
        clock: new::Clock { tick, start, rate },
        outcome: state.outcome.map(|outcome| match outcome {
            old::Outcome::Won(day) => new::Outcome::Won { day },
            old::Outcome::TooLate => new::Outcome::TooLate,
            old::Outcome::Bankrupt => new::Outcome::Bankrupt,
        }),
        next_ids: ids.next(),
        fares_lately: state.company.fares.into(),
        festival: None,
        roads: Default::default(),
        works: Vec::new(),
        companies: vec![company(state.company, ids)],
        businesses: ids.businesses(),
        meters_read_at,
        lines,
        vehicles,
        jams: state.jams.into_iter().map(|jam| railway::jam(jam, ids)).collect(),
        stations: by_id(state.people.hubs).map(|hub| station_demand(hub, &fares)).collect(),
        census: new::Census { set_out, arrived, gave_up, left_behind },
        sites: state.sites.into_iter().filter_map(site).collect(),
        news: state.news.into_iter().filter_map(news).collect(),
        demand_chance: state.people.chance,
        growth_chance: state.growth_chance,
    })
}

fn structure_name(kind: u16, kinds: &new::Kinds) -> Option<String> {
    Some(kinds.structures.get(usize::from(kind))?.name.clone())
}

fn stock_name(stock: u8, kinds: &new::Kinds) -> Option<String> {
    kinds.stock.get(usize::from(stock)).cloned()
}

fn rules(brief: old::Brief, kinds: &new::Kinds) -> Option<new::Rules> {
    let words = |(title, description)| new::Words { title, description, names: Default::default() };
    let goal = |goal| match goal {
        old::Goal::Population(people) => new::Goal::Population(people),
        old::Goal::Town(name, population) => new::Goal::Town { name, population },
        old::Goal::Passengers(people) => new::Goal::Passengers(people),
        old::Goal::Money(sum) => new::Goal::Money(sum),
        old::Goal::Profit(sum) => new::Goal::Profit(sum),
        old::Goal::Link(from, to, minutes) => new::Goal::Link { from, to, minutes },
        old::Goal::Carried(percent) => new::Goal::Carried(percent),
    };
    let (camera_at, camera_rotation, camera_zoom) = brief.camera;
    Some(new::Rules {
        words: words(brief.words),
        translations: brief.translations.into_iter().map(|(tag, it)| (tag, words(it))).collect(),
        seed: brief.seed,
        day: brief.day,
        start: brief.start.0,
        clock_rate: brief.clock_rate,
        money: brief.money,
        credit: brief.credit,
        camera_at,
        camera_rotation,
        camera_zoom,
        stock: brief
            .stock
            .into_iter()
            .map(|stock| stock_name(stock, kinds))
            .collect::<Option<_>>()?,
        goals: brief.goals.into_iter().map(goal).collect(),
        deadline: brief.deadline,
        is_tutorial: brief.is_tutorial,
        growth_limits: Vec::new(),
        optional_goals: Vec::new(),
        events: Vec::new(),
        author: String::new(),
        licence: String::new(),
        credits: Vec::new(),
        location: None,
        terms: Default::default(),
        keep: new::Side::Left,
        mishaps: new::Mishaps::Never,
        gateways: Vec::new(),
        speed_limits: Vec::new(),
    })
}

fn story(story: old::Story, kinds: &new::Kinds) -> Option<new::Story> {
    Some(match story {
        old::Story::FirstPassengers(station) => new::Story::FirstPassengers { station },
        old::Story::Crowded(station, people) => new::Story::Crowded { station, people },
        old::Story::Landmark(station, kind) => {
            new::Story::Landmark { station, kind: structure_name(kind, kinds)? }
        }
        old::Story::Population(people) => new::Story::Population(people),
        old::Story::Decline(town) => new::Story::Decline { town },
        old::Story::InDebt(nights_left) => new::Story::InDebt { nights_left },
        old::Story::OutOfDebt => new::Story::OutOfDebt,
        old::Story::GoalMet(goal) => new::Story::GoalMet(goal),
        old::Story::DaysLeft(days) => new::Story::DaysLeft(days),
    })
}

fn company(company: old::Company, ids: &Ids) -> new::Company {
    let books =
        |[fares, takings, running, upkeep, staff, interest, building, trains, land]: [i64; 9]| {
            new::Books {
                freight: 0,
                grants: 0,
                fares,
                takings,
                running,
                upkeep,
                staff,
                interest,
                building,
                trains,
                land,
            }
        };
    let sample = |(time, worth, population, profit, arrived, gave_up)| new::Sample {
        time,
        worth,
        population,
        profit,
        arrived,
        gave_up,
    };
    let figures = |(income, costs, people)| new::Figures { income, costs, people };
    let account = |(holder, today, days): (_, _, Vec<_>)| new::Account {
        of: match holder {
            old::Holder::Line(line) => new::AccountId::Line(line.into()),
            old::Holder::Station(station) => new::AccountId::Station(station),
            old::Holder::Business(at) => new::AccountId::Business(ids.business(at)),
        },
        days: days.into_iter().chain([today]).map(figures).collect(),
    };
    new::Company {
        cash: company.cash,
        meters: Vec::new(),
        loan: company.loan,
        fares: company.fares,
        profit: company.profit,
        nights_in_debt: company.nights_in_debt,
        land: company.land,
        books: company.days.into_iter().chain([company.today]).map(books).collect(),
        samples: company.samples.into_iter().map(sample).collect(),
        accounts: company.accounts.into_iter().map(account).collect(),
    }
}

fn station_demand((station, hub): (u32, old::Hub), fares: &Fares) -> new::StationDemand {
    let [boarded, alighted, left_behind] = hub.turnover;
    new::StationDemand {
        building: 0,
        station,
        waiting: hub.waiting.into_iter().map(|party| fares.load(station, party)).collect(),
        access: hub.access,
        repute: hub.repute,
        rail_share: hub.rail_share,
        footfall: hub.footfall,
        content: hub.content,
        vigour: hub.vigour,
        highest_zone: hub.highest_zone.map(Into::into),
        let_down: hub.let_down,
        boarded,
        alighted,
        left_behind,
    }
}
