//! What comes out of the mixer, measured.

use ensen_sound::{Cue, Mixer, Place, SAMPLE_RATE, Soundscape, Train};

fn record(mixer: &mut Mixer, seconds: usize) -> Vec<[f32; 2]> {
    let mut samples = vec![[0.0; 2]; seconds * SAMPLE_RATE as usize];
    samples.chunks_mut(512).for_each(|block| mixer.fill(block));
    samples
}

fn running(speed: f32, place: Place) -> Mixer {
    let mut mixer = Mixer::default();
    mixer.hear(Soundscape {
        trains: vec![Train { id: 1, speed, is_diesel: false, place }],
        bell: None,
    });
    mixer
}

fn level(samples: &[[f32; 2]], side: usize) -> f32 {
    (samples.iter().map(|sample| sample[side].powi(2)).sum::<f32>() / samples.len() as f32).sqrt()
}

/// How much of one frequency there is.
fn strength(samples: &[[f32; 2]], hertz: f64) -> f64 {
    let angle =
        |index: usize| std::f64::consts::TAU * hertz * index as f64 / f64::from(SAMPLE_RATE);
    let part = |wave: fn(f64) -> f64| {
        samples
            .iter()
            .enumerate()
            .map(|(index, sample)| f64::from(sample[0]) * wave(angle(index)))
            .sum::<f64>()
    };
    part(f64::sin).hypot(part(f64::cos)) / samples.len() as f64
}

/// Moments that are far louder than the one before.
fn onsets(samples: &[[f32; 2]]) -> usize {
    let levels: Vec<f32> = samples.chunks(1000).map(|chunk| level(chunk, 0)).collect();
    let jumps: Vec<bool> = levels.windows(3).map(|three| three[2] > 1.8 * three[0]).collect();
    jumps.windows(2).filter(|pair| pair[1] && !pair[0]).count()
}

#[test]
fn four_wheels_strike_each_rail_joint_and_the_motors_rise_with_the_speed() {
    let slow = record(&mut running(6.25, Place::HERE), 17).split_off(SAMPLE_RATE as usize);
    assert_eq!(onsets(&slow), 4 * 4, "100 m has four joints");
    let fast = record(&mut running(25.0, Place::HERE), 2);
    let pitch = |samples: &[[f32; 2]]| {
        let second = &samples[SAMPLE_RATE as usize..2 * SAMPLE_RATE as usize];
        (300..2000)
            .map(|half| f64::from(half) / 2.0)
            .step_by(5)
            .max_by(|a, b| strength(second, *a).total_cmp(&strength(second, *b)))
    };
    assert_eq!(pitch(&fast).unwrap() / pitch(&slow).unwrap(), 4.0);
}

#[test]
fn a_sound_is_fainter_further_off_and_from_higher_up_and_comes_from_its_side() {
    let levels = |at: [f32; 2], zoom: i32| {
        let samples = record(&mut running(20.0, Place::in_picture(at, zoom)), 1);
        [0, 1].map(|side| level(&samples, side))
    };
    let [near, right, far, high] =
        [([0.0; 2], 128), ([0.7, 0.0], 128), ([0.0, 2.0], 128), ([0.0; 2], 8)]
            .map(|(at, zoom)| levels(at, zoom));
    assert!((near[0] / near[1] - 1.0).abs() < 0.01 && right[1] > 2.0 * right[0]);
    assert!(far[0] < near[0] / 10.0 && high[0] < near[0] / 5.0);
}

#[test]
fn a_closed_crossing_rings_130_times_a_minute() {
    let mut mixer = Mixer::default();
    mixer.hear(Soundscape { bell: Some(Place::HERE), ..Soundscape::default() });
    assert!((12..=13).contains(&onsets(&record(&mut mixer, 6))));
}

#[test]
fn every_sound_is_heard_stays_in_range_and_ends_in_silence() {
    use Cue::*;
    for cue in [Chime, Bell, Track, Building, Earth, Demolition, Refusal] {
        let mut mixer = running(30.0, Place::HERE);
        record(&mut mixer, 1);
        mixer.hear(Soundscape::default());
        record(&mut mixer, 2);
        (0..100).for_each(|_| mixer.play(cue, Place::HERE));
        let peak = record(&mut mixer, 6)
            .as_flattened()
            .iter()
            .fold(0.0, |peak: f32, side| peak.max(side.abs()));
        assert!((0.3..1.0).contains(&peak), "{cue:?} peaks at {peak}");
        assert_eq!(level(&record(&mut mixer, 1), 0), 0.0, "{cue:?}");
    }
}
