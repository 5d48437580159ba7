//! Plays the mixer's samples on whatever audio device there is, and finds another when that goes.

use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy::prelude::*;
use ensen_sound::{Mixer, SAMPLE_RATE};
use rodio::cpal::ErrorKind;
use rodio::{ChannelCount, DeviceSinkBuilder, SampleRate, Source};

const BLOCK: usize = 256;
const BETWEEN_TRIES: Duration = Duration::from_secs(2);

#[derive(Resource, Clone, Default)]
pub struct Speakers(Arc<Mutex<Mixer>>);

impl Speakers {
    pub fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The mixer's samples, for ever.
struct Stream {
    speakers: Speakers,
    block: [[f32; 2]; BLOCK],
    taken: usize,
}

impl Speakers {
    pub fn switch_on(&self) {
        let speakers = self.clone();
        std::thread::spawn(move || {
            // Without a sound card, ALSA would fill the terminal with its complaints.
            #[cfg(target_os = "linux")]
            let _complaints = alsa::Output::local_error_handler();
            loop {
                speakers.play_until_lost();
                std::thread::sleep(BETWEEN_TRIES);
            }
        });
    }

    fn play_until_lost(&self) -> Option<()> {
        let (report, losses) = channel();
        let on_error = move |error: rodio::cpal::Error| {
            if !matches!(
                error.kind(),
                ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied
            ) {
                report.send(()).ok();
            }
        };
        let builder = DeviceSinkBuilder::from_default_device().ok()?.with_error_callback(on_error);
        let mut device = builder.open_sink_or_fallback().ok()?;
        device.log_on_drop(false);
        device.mixer().add(Stream { speakers: self.clone(), block: [[0.0; 2]; BLOCK], taken: 0 });
        losses.recv().ok()
    }
}

impl Iterator for Stream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.taken == 0 {
            self.speakers.mixer().fill(&mut self.block);
        }
        let sample = self.block.as_flattened()[self.taken];
        self.taken = (self.taken + 1) % (2 * BLOCK);
        Some(sample)
    }
}

impl Source for Stream {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        const { ChannelCount::new(2).unwrap() }
    }

    fn sample_rate(&self) -> SampleRate {
        const { SampleRate::new(SAMPLE_RATE).unwrap() }
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}
