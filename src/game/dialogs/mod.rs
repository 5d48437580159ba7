//! The title screen, the menu, and all else that stops the game until it is answered.

mod browser;
mod help;
mod library;
mod map_order;
mod menu;
mod new_map;
mod questions;
mod saves;
mod settings;
mod title;
mod verdict;

use std::path::PathBuf;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Ui};
use ensen_sim::Game;

pub use self::browser::Browse;
pub use self::questions::Question;
use super::errands::{Errand, Loading};
use super::minimap::{MinimapSize, MinimapState};
use super::overlay::Overlays;
use super::panels::Selection;
use super::plan_view::PlanView;
use super::play::{Play, Role};
use super::pointer::Pointer;
use super::storage::Writer;
use super::storage::content::Watch;
use super::storage::preferences::Settings;
use super::storage::saves::Offer;
use super::tools::Toolbox;
use super::ui::{Fonts, Icon, Texts, widgets};
use super::{Gui, Interface, Library};
use crate::game::controls::Control;

pub fn plugin(app: &mut App) {
    app.add_systems(
        EguiPrimaryContextPass,
        (heed_keys, title::show, show).chain().in_set(Interface::ShowDialogs),
    );
}

#[derive(Clone)]
pub enum Dialog {
    Menu,
    Help,
    Settings,
    Scenarios,
    Load,
    SaveAs,
    NewMap(Role),
    /// The same, from a heightmap.
    Import(PathBuf, Role),
    Browse(Browse),
    Ask(Question),
    Recover(PathBuf),
    Offer(Offer),
    Error(String),
    Loading,
    Briefing,
    Verdict,
}

/// What the open dialog has loaded or been told. Only its own part is used.
#[derive(Default)]
struct Contents {
    browser: Option<browser::Browser>,
    shelf: Option<saves::Shelf>,
    maker: Option<new_map::Maker>,
    settings: settings::Page,
}

#[derive(Resource)]
pub struct Dialogs {
    open: Option<Dialog>,
    contents: Contents,
    has_told_outcome: bool,
}

impl Dialogs {
    pub fn new(open: Option<Dialog>, game: &Game) -> Self {
        Self { open, contents: default(), has_told_outcome: game.outcome().is_some() }
    }

    pub fn open(&mut self, dialog: Dialog) {
        (self.open, self.contents) = (Some(dialog), default());
    }

    fn close(&mut self) {
        (self.open, self.contents) = default();
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// For when its cause has been mended.
    pub fn close_error(&mut self) {
        self.open.take_if(|dialog| matches!(dialog, Dialog::Error(_)));
    }

    /// An error may be put aside for newer word of the same file.
    pub fn is_busy(&self) -> bool {
        !matches!(self.open, None | Some(Dialog::Error(_)))
    }
}

/// What a dialog works with, and what it asks for.
struct Counter<'a> {
    gui: &'a Gui,
    texts: &'a Texts,
    play: &'a Play,
    library: &'a Library,
    settings: &'a mut Settings,
    errands: Vec<Errand>,
    /// The dialog to go on to, or none.
    next: Option<Option<Dialog>>,
}

impl Counter<'_> {
    fn close(&mut self) {
        self.next = Some(None);
    }

    fn go_on(&mut self, dialog: Dialog) {
        self.next = Some(Some(dialog));
    }

    fn send(&mut self, errand: Errand) {
        self.errands.push(errand);
        self.close();
    }

    fn heading(&mut self, ui: &mut Ui, text: &str) {
        let (_, close) = egui::Sides::new().height(32.0).shrink_left().truncate().show(
            ui,
            |ui| ui.heading(text),
            |ui| widgets::icon_button(ui, Icon::Close, false),
        );
        if close.on_hover_text(self.texts.say("panel-close")).clicked() {
            self.close();
        }
    }

    /// The room for a list, which leaves `taken` points of the window to the rest.
    fn list(&self, taken: f32) -> egui::ScrollArea {
        let height = (self.gui.content_rect().height() - taken).clamp(80.0, 560.0);
        egui::ScrollArea::vertical()
            .min_scrolled_height(height)
            .max_height(height)
            .auto_shrink([false, true])
    }
}

/// Everything that Escape can back out of.
#[derive(SystemParam)]
struct Open<'w> {
    dialogs: ResMut<'w, Dialogs>,
    loading: ResMut<'w, Loading>,
    minimap: ResMut<'w, MinimapState>,
    plan: ResMut<'w, PlanView>,
    pointer: ResMut<'w, Pointer>,
    toolbox: ResMut<'w, Toolbox>,
    selection: ResMut<'w, Selection>,
    overlays: ResMut<'w, Overlays>,
}

impl Open<'_> {
    fn back_out(&mut self, role: Role) {
        match () {
            () if self.dialogs.is_open() || role == Role::Backdrop => {
                self.dialogs.close();
                self.loading.job = None;
            }
            () if self.plan.is_open => self.plan.is_open = false,
            () if self.minimap.is_enlarged() => self.minimap.size = MinimapSize::Small,
            () if self.pointer.stroke.is_some() => self.pointer.stroke = None,
            () if self.toolbox.back_out() => {}
            () if *self.selection != Selection::Nothing => *self.selection = Selection::Nothing,
            () if self.overlays.is_open => self.overlays.is_open = false,
            () => self.dialogs.open(Dialog::Menu),
        }
    }
}

/// Escape ends typing before any system sees it, so `was_typing` must say.
fn heed_keys(
    (gui, play, writer): (Res<Gui>, Res<Play>, Res<Writer>),
    mut open: Open,
    mut errands: MessageWriter<Errand>,
    mut screenshot: ResMut<crate::game::storage::screenshots::Wanted>,
    mut was_typing: Local<bool>,
) {
    if !std::mem::replace(&mut *was_typing, gui.egui_wants_keyboard_input()) && gui.is_escaped() {
        open.back_out(play.role);
    }
    if matches!(open.dialogs.open, Some(Dialog::Help))
        && gui.is_shut_out
        && gui.strokes.contains(&gui.keys.of(Control::Help))
    {
        open.dialogs.close();
    }
    // Only a text field may keep the keyboard, or Tab would take it away from the game.
    if let Some(focused) =
        gui.memory(|memory| memory.focused()).filter(|_| !gui.text_edit_focused())
    {
        gui.memory_mut(|memory| memory.surrender_focus(focused));
    }
    let is_in_menu = matches!(open.dialogs.open, Some(Dialog::Menu));
    let is_asked = gui.struck(Control::Save)
        || (is_in_menu && gui.strokes.contains(&gui.keys.of(Control::Save)));
    errands.write_batch(is_asked.then_some(Errand::Save));
    screenshot.0 |= gui.struck(Control::Screenshot);
    if writer.is_busy() {
        gui.request_repaint();
    }
    let is_decided = play.role != Role::Backdrop && play.game.outcome().is_some();
    if is_decided
        && !open.dialogs.is_open()
        && !std::mem::replace(&mut open.dialogs.has_told_outcome, true)
    {
        open.dialogs.open(Dialog::Verdict);
    }
}

fn show(
    (gui, texts, play, library): (Res<Gui>, Res<Texts>, Res<Play>, Res<Library>),
    (mut dialogs, mut settings, mut loading): (ResMut<Dialogs>, ResMut<Settings>, ResMut<Loading>),
    (fonts, content): (Res<Fonts>, Res<Watch>),
    mut errands: MessageWriter<Errand>,
    mut gallery: Local<library::Gallery>,
) {
    let Dialogs { open: Some(dialog), contents, .. } = &mut *dialogs else { return };
    let mut counter = Counter {
        gui: &gui,
        texts: &texts,
        play: &play,
        library: &library,
        settings: &mut settings,
        errands: Vec::new(),
        next: None,
    };
    let modal = egui::Modal::new(egui::Id::new(std::mem::discriminant(dialog)))
        .frame(widgets::card_frame(18));
    modal.backdrop_color(egui::Color32::from_black_alpha(110)).show(&gui, |ui| match dialog {
        Dialog::Menu => menu::show(ui, &mut counter),
        Dialog::Help => help::show(ui, &mut counter),
        Dialog::Settings => contents.settings.show(ui, &mut counter, (&fonts, &content.folder)),
        Dialog::Scenarios => gallery.show(ui, &mut counter),
        Dialog::Load => {
            contents.shelf.get_or_insert_with(|| saves::Shelf::new(&counter)).load(ui, &mut counter)
        }
        Dialog::SaveAs => {
            contents.shelf.get_or_insert_with(|| saves::Shelf::new(&counter)).save(ui, &mut counter)
        }
        Dialog::NewMap(role) => contents
            .maker
            .get_or_insert_with(|| new_map::Maker::new(None))
            .show(ui, &mut counter, *role),
        Dialog::Import(path, role) => contents
            .maker
            .get_or_insert_with(|| new_map::Maker::new(Some(path)))
            .show(ui, &mut counter, *role),
        Dialog::Browse(purpose) => contents
            .browser
            .get_or_insert_with(|| browser::Browser::new(purpose, &counter))
            .show(ui, &mut counter, purpose),
        Dialog::Ask(question) => question.show(ui, &mut counter),
        Dialog::Recover(copy) => questions::recover(ui, &mut counter, copy),
        Dialog::Offer(offer) => questions::offer(ui, &mut counter, offer),
        Dialog::Error(text) => questions::error(ui, &mut counter, text),
        Dialog::Loading => questions::loading(ui, &mut counter, &mut loading),
        Dialog::Briefing => verdict::briefing(ui, &mut counter),
        Dialog::Verdict => verdict::show(ui, &mut counter),
    });
    let Counter { errands: asked, next, .. } = counter;
    errands.write_batch(asked);
    match next {
        Some(Some(dialog)) => dialogs.open(dialog),
        Some(None) => dialogs.close(),
        None => {}
    }
}
