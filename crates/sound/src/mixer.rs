//! Adds up all that is sounding.

use crate::cues::Playing;
use crate::train::Voice;
use crate::{Cue, Place, SAMPLE_RATE, Train};

/// Only the loudest trains are heard.
const MAX_TRAINS: usize = 4;
/// Older sounds give way, so that none pile up where no device takes the samples.
const MAX_PLAYING: usize = 12;
const SAMPLES_BETWEEN_BELLS: u32 = SAMPLE_RATE * 60 / 130;

/// What goes on sounding until the next one says otherwise.
#[derive(Clone, Debug, Default)]
pub struct Soundscape {
    pub trains: Vec<Train>,
    /// The nearest level crossing that is closed.
    pub bell: Option<Place>,
}

#[derive(Default)]
pub struct Mixer {
    voices: Vec<Voice>,
    playing: Vec<Playing>,
    bell: Option<Place>,
    until_bell: u32,
}

impl Mixer {
    pub fn hear(&mut self, Soundscape { mut trains, bell }: Soundscape) {
        trains.sort_by(|a, b| b.place.loudness().total_cmp(&a.place.loudness()));
        self.voices.iter_mut().for_each(|voice| voice.train.place = Place::default());
        for train in trains.into_iter().take(MAX_TRAINS) {
            match self.voices.iter_mut().find(|voice| voice.train.id == train.id) {
                Some(voice) => voice.train = train,
                None => self.voices.push(Voice::new(train)),
            }
        }
        self.voices.retain(|voice| !voice.has_faded());
        self.bell = bell;
    }

    pub fn play(&mut self, cue: Cue, place: Place) {
        self.playing.push(Playing::new(cue, place));
        self.playing.drain(..self.playing.len().saturating_sub(MAX_PLAYING));
    }

    /// The next samples, left and right, from -1 to 1.
    pub fn fill(&mut self, samples: &mut [[f32; 2]]) {
        for sample in samples {
            self.until_bell = self.until_bell.saturating_sub(1);
            if let Some(place) = self.bell.filter(|_| self.until_bell == 0) {
                self.until_bell = SAMPLES_BETWEEN_BELLS;
                self.play(Cue::Bell, place);
            }
            let sounds = self
                .voices
                .iter_mut()
                .map(Voice::sample)
                .chain(self.playing.iter_mut().map(Playing::sample));
            let sum = sounds.fold([0.0; 2], |sum, sound| [sum[0] + sound[0], sum[1] + sound[1]]);
            // Loud moments are rounded off, not clipped.
            *sample = sum.map(|side: f32| side / (1.0 + side * side).sqrt());
        }
        self.playing.retain(|playing| !playing.is_over());
        self.voices.retain(|voice| !voice.has_faded());
    }
}
