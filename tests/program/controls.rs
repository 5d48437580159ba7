//! Finds what the window shows by its name, from the list that the game keeps for that.

use serde::Deserialize;

use crate::desktop::{Desktop, wait_for};

#[derive(Debug, Deserialize, PartialEq)]
pub struct Control {
    pub name: String,
    /// Left, top, right and bottom, in pixels.
    pub place: [i32; 4],
    pub takes_clicks: bool,
}

impl Control {
    pub fn middle(&self) -> (i32, i32) {
        let [left, top, right, bottom] = self.place;
        ((left + right) / 2, (top + bottom) / 2)
    }

    pub fn covers(&self, (x, y): (i32, i32)) -> bool {
        let [left, top, right, bottom] = self.place;
        // A click just beside a button counts too.
        (left - 5..right + 5).contains(&x) && (top - 5..bottom + 5).contains(&y)
    }

    /// A `*` stands for any beginning, or any ending.
    fn is_called(&self, pattern: &str) -> bool {
        match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
            (Some(_), Some(_)) => self.name.contains(pattern.trim_matches('*')),
            (Some(ending), None) => self.name.ends_with(ending),
            (None, Some(beginning)) => self.name.starts_with(beginning),
            (None, None) => self.name == pattern,
        }
    }
}

impl Desktop<'_> {
    pub fn controls(&self) -> Vec<Control> {
        let list = std::fs::read(self.folder.path("controls.json"));
        list.map_or(Vec::new(), |list| serde_json::from_slice(&list).unwrap())
    }

    pub fn shows(&self, name: &str) -> bool {
        self.controls().iter().any(|control| control.is_called(name))
    }

    /// Gives its middle, once it has stopped moving. Of several, the topmost in the window.
    fn wait_for_control(&mut self, name: &str, must_take_clicks: bool) -> (i32, i32) {
        let mut before = None;
        wait_for(name, || {
            self.check_running();
            let found = self.controls().into_iter().filter(|control| {
                control.is_called(name) && (control.takes_clicks || !must_take_clicks)
            });
            let now = found.map(|control| control.middle()).min_by_key(|&(x, y)| (y, x));
            if now.is_some() && now != before {
                self.next_frame();
            }
            now.filter(|_| std::mem::replace(&mut before, now) == now)
        })
    }

    pub fn wait_for_words(&mut self, words: &str) -> (i32, i32) {
        self.wait_for_control(words, false)
    }

    /// Something that can be clicked.
    pub fn find(&mut self, name: &str) -> (i32, i32) {
        self.wait_for_control(name, true)
    }

    pub fn push(&mut self, name: &str) {
        let at = self.find(name);
        self.click(at, 1);
    }
}
