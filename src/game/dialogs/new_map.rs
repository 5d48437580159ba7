//! A new map, from the generator or from a heightmap. The preview is the very map, made in the
//! background and made anew whenever a setting changes.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use bevy::math::IVec2;
use bevy_egui::egui::{self, Slider, TextureHandle, Ui};
use ensen_formats::{Opened, Preset, Recipe};
use ensen_import::Import;
use ensen_sim::{Difficulty, ScenarioRules};
use ensen_world::MAP_SIDES;

use super::DialogContext;
use super::map_order::{MapOrder, Picture, natural_size};
use crate::game::platform::tasks::Tracked;
use crate::game::render::picture::portrait::{self, Portrait};
use crate::game::session::{Browse, Destination, Dialog, Errand, Mode};
use crate::game::widgets::{
    amount, choice, grouped, main_button, meter, sandbox_terms, stepper, text_button, theme,
};

const PREVIEW: f32 = 380.0;
const CONTROLS: f32 = 350.0;
const PRESETS: [(Preset, &str); 6] = [
    (Preset::Plains, "preset-plains"),
    (Preset::Hills, "preset-hills"),
    (Preset::Mountains, "preset-mountains"),
    (Preset::Coast, "preset-coast"),
    (Preset::Islands, "preset-islands"),
    (Preset::Flat, "preset-flat"),
];
/// A setting must stay as it is for this many seconds, so that a slider does not start many maps.
const SETTLING_SECONDS: f64 = 0.12;

pub struct Maker {
    picture: Option<Arc<Picture>>,
    order: MapOrder,
    /// When the order last changed, unless its map is made or being made.
    changed_at: Option<f64>,
    job: Option<Tracked<Result<(Opened, Portrait), String>>>,
    made: Option<Result<Opened, String>>,
    preview: Option<TextureHandle>,
    shows_terms: bool,
}

fn fresh_seed() -> u64 {
    std::time::UNIX_EPOCH.elapsed().map_or(1, |since| since.as_millis() as u64 % 1_000_000)
}

impl Maker {
    pub fn new(picture: Option<&Path>) -> Self {
        let order = MapOrder {
            recipe: Recipe::new(Preset::Coast, IVec2::splat(256), fresh_seed()),
            import: Import::default(),
            terms: ScenarioRules {
                difficulty: Difficulty::Normal,
                offers: true,
                ..Default::default()
            },
        };
        let picture = picture.map(|path| Arc::new(Picture(path.to_owned(), OnceLock::new())));
        Self {
            picture,
            order,
            changed_at: Some(0.0),
            job: None,
            made: None,
            preview: None,
            shows_terms: false,
        }
    }

    fn keep_up(&mut self, context: &DialogContext, now: f64) {
        if self.changed_at.take_if(|then| now > *then + SETTLING_SECONDS).is_some() {
            let (order, picture, catalogue) =
                (self.order.clone(), self.picture.clone(), context.library.catalogue.clone());
            self.job = Some(Tracked::spawn(move |progress| {
                let opened = order
                    .make(picture.as_deref(), &catalogue, progress)
                    .map_err(|error| error.to_string())?;
                let preview = portrait::of_map(opened.game.world(), 512);
                Ok((opened, preview))
            }));
        }
        if let Some(made) = Tracked::finished(&mut self.job) {
            self.preview = made.as_ref().ok().map(|(_, preview)| preview.texture(context.gui));
            self.made = Some(made.map(|(opened, _)| opened));
        }
        if self.job.is_some() || self.changed_at.is_some() {
            context.gui.request_repaint();
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut DialogContext, mode: Mode) {
        let (texts, before, now) =
            (context.texts, self.order.clone(), ui.input(|input| input.time));
        self.keep_up(context, now);
        ui.set_width(PREVIEW + CONTROLS + 16.0);
        context.heading(
            ui,
            &texts.say(if mode == Mode::Editor { "title-editor" } else { "title-sandbox" }),
        );
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(CONTROLS);
                ui.spacing_mut().slider_width = 190.0;
                ui.horizontal(|ui| {
                    choice(
                        ui,
                        &mut self.shows_terms,
                        [(false, texts.say("maker-map")), (true, texts.say("maker-rules"))],
                    );
                });
                ui.separator();
                if self.shows_terms {
                    sandbox_terms(ui, texts, &mut self.order.terms)
                } else if self.picture.is_some() {
                    self.import_controls(ui, context)
                } else {
                    self.generator_controls(ui, context)
                }
                ui.separator();
                ui.horizontal_wrapped(|ui| {
                    let doors = [
                        (self.picture.is_some(), "maker-generate", Dialog::NewMap(mode)),
                        (true, "maker-import", Dialog::Browse(Browse::ImportHeightmap(mode))),
                        (true, "maker-place", Dialog::Place(Default::default(), mode)),
                        (mode == Mode::Editor, "menu-open", Dialog::Browse(Browse::Open(mode))),
                    ];
                    for (_, key, dialog) in doors.into_iter().filter(|door| door.0) {
                        if ui.button(texts.say(key)).clicked() {
                            context.go_on(dialog);
                        }
                    }
                });
                if mode == Mode::Editor {
                    super::menu::recent(ui, context);
                }
            });
            ui.add_space(10.0);
            ui.vertical(|ui| self.outcome(ui, context, mode));
        });
        if self.order != before {
            (self.changed_at, self.job, self.made) = (Some(now), None, None);
        }
    }

    fn generator_controls(&mut self, ui: &mut Ui, context: &DialogContext) {
        let (texts, recipe) = (context.texts, &mut self.order.recipe);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for (preset, key) in PRESETS {
                if text_button(ui, &texts.say(key), recipe.preset == preset).clicked() {
                    *recipe = Recipe::new(preset, recipe.size, recipe.seed);
                }
            }
        });
        size_controls(ui, context, &mut recipe.size);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            choice(
                ui,
                &mut recipe.size,
                [64, 128, 256, 512, 1024, 2048, 4096]
                    .map(|side| (IVec2::splat(side), side.to_string())),
            );
        });
        let shares = [
            (&mut recipe.woods, "maker-woods"),
            (&mut recipe.towns, "maker-towns"),
            (&mut recipe.rivers, "maker-rivers"),
        ];
        for (share, key) in
            shares.into_iter().take(if recipe.preset == Preset::Flat { 2 } else { 3 })
        {
            ui.add(share_slider(share, texts.say(key)));
        }
        if recipe.places_industries() {
            ui.add(share_slider(&mut recipe.industries, texts.say("maker-industries")));
        }
        ui.horizontal(|ui| {
            let mut seed = recipe.seed as i64;
            ui.label(texts.say("maker-seed"));
            amount(ui, &mut seed, 0..=i64::MAX);
            recipe.seed = if ui.button(texts.say("maker-another")).clicked() {
                fresh_seed()
            } else {
                seed as u64
            };
        });
    }

    fn import_controls(&mut self, ui: &mut Ui, context: &DialogContext) {
        let (texts, MapOrder { recipe, import, .. }) = (context.texts, &mut self.order);
        let Some(Ok(heightmap)) = self.picture.as_ref().and_then(|picture| picture.1.get()) else {
            return;
        };
        let (natural, quarters) = (natural_size(heightmap.size(import.quarters)), import.quarters);
        let mut size = import.size.unwrap_or(natural);
        size_controls(ui, context, &mut size);
        ui.horizontal(|ui| {
            let scaled =
                [(0.25, "¼"), (0.5, "½"), (1.0, "1:1"), (2.0, "2×")].map(|(scale, text)| {
                    (
                        natural_size((natural.as_vec2() * scale).as_ivec2().max(IVec2::ONE)),
                        text.to_owned(),
                    )
                });
            choice(ui, &mut size, scaled);
        });
        ui.horizontal(|ui| {
            ui.label(texts.say("option-turn"));
            choice(
                ui,
                &mut import.quarters,
                (0..4).map(|quarters| (quarters, format!("{}°", 90 * u32::from(quarters)))),
            );
        });
        let size =
            if (quarters + import.quarters) % 2 == 1 { IVec2::new(size.y, size.x) } else { size };
        import.size =
            Some(size).filter(|&size| size != natural_size(heightmap.size(import.quarters)));
        let highest = self
            .made
            .as_ref()
            .and_then(|made| Some(made.as_ref().ok()?.game.world().relief().whole().high));
        let mut relief = import.relief.or(highest).unwrap_or(1).max(1);
        if ui
            .add(
                Slider::new(&mut relief, 1..=2000)
                    .logarithmic(true)
                    .text(texts.say("maker-relief")),
            )
            .changed()
        {
            import.relief = Some(relief);
        }
        ui.add(
            Slider::new(&mut import.sea_level, 0.0..=100.0)
                .suffix("%")
                .max_decimals(1)
                .text(texts.say("maker-sea")),
        );
        ui.add(share_slider(&mut recipe.woods, texts.say("maker-woods")));
    }

    fn outcome(&mut self, ui: &mut Ui, context: &mut DialogContext, mode: Mode) {
        let (texts, (frame, _)) = (
            context.texts,
            ui.allocate_exact_size(egui::Vec2::splat(PREVIEW), egui::Sense::hover()),
        );
        ui.painter().rect_filled(frame, 6, ui.visuals().extreme_bg_color);
        if let Some(preview) = &self.preview {
            let (size, tint) = (preview.size_vec2(), if self.made.is_some() { 255 } else { 130 });
            let fitted =
                egui::Rect::from_center_size(frame.center(), size * PREVIEW / size.max_elem());
            egui::Image::new(preview)
                .tint(egui::Color32::from_gray(tint))
                .corner_radius(6)
                .paint_at(ui, fitted);
        }
        meter(ui, self.job.as_ref().map_or(0.0, Tracked::share), theme::ACCENT);
        ui.horizontal_wrapped(|ui| match &self.made {
            Some(Ok(opened)) => {
                let is_chosen = main_button(
                    ui,
                    texts.say(if mode == Mode::Editor { "maker-edit" } else { "maker-play" }),
                )
                .clicked();
                let (towns, people) =
                    (opened.game.world().towns().len(), grouped(opened.game.population()));
                ui.weak(
                    texts.fill(
                        "maker-summary",
                        [("towns", towns.into()), ("people", people.into())],
                    ),
                );
                if is_chosen {
                    context.send(Errand::Leave(Destination::Made(
                        Arc::new(Mutex::new(self.made.take().and_then(Result::ok))),
                        mode,
                    )));
                }
            }
            Some(Err(error)) => drop(ui.colored_label(theme::LOSS, error)),
            None if self.job.is_none() && self.changed_at.is_none() => {
                self.changed_at = ui.button(texts.say("maker-generate")).clicked().then_some(0.0);
            }
            None => {
                if ui.button(texts.say("ask-cancel")).clicked() {
                    (self.job, self.changed_at) = (None, None);
                }
                ui.weak(texts.say("maker-working"));
            }
        });
    }
}

fn size_controls(ui: &mut Ui, context: &DialogContext, size: &mut IVec2) {
    ui.horizontal(|ui| {
        ui.label(context.texts.say("maker-size"));
        stepper(ui, &mut size.x, MAP_SIDES, 16);
        ui.label("×");
        stepper(ui, &mut size.y, MAP_SIDES, 16);
    });
}

fn share_slider(share: &mut f32, text: String) -> Slider<'_> {
    Slider::new(share, 0.0..=1.0).max_decimals(2).show_value(false).text(text)
}
