//! The title screen, the menu, and all else that stops the game until it is answered.

mod browser;
mod help;
mod library;
mod map_order;
mod menu;
mod native;
mod new_map;
mod place;
mod place_box;
mod questions;
mod saves;
mod settings;
mod share;
mod title;
mod verdict;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Ui};
use ensen_sim::{Command, Consequence};
use ensen_world::TilePos;

use crate::game::input::Gui;
use crate::game::input::controls::Control;
use crate::game::input::pointer::Pointer;
use crate::game::maps::overlay::Overlays;
use crate::game::platform::{Interface, Lifetimes as _};
use crate::game::render::camera::{MinimapSize, View};
use crate::game::session::settings::Settings;
use crate::game::session::{
    Browse, Dialog, Dialogs, Errand, Library, Mode, OwnLibrary, Request, Selection, Session,
};
use crate::game::storage::Writer;
use crate::game::storage::content::Watch;
use crate::game::storage::errands::Loading;
use crate::game::tools::Toolbox;
use crate::game::widgets;
use crate::game::widgets::{Fonts, Icon, Texts};

pub fn plugin(app: &mut App) {
    app.per_session::<Told>().add_systems(
        EguiPrimaryContextPass,
        (heed_keys, title::show, show).chain().in_set(Interface::ShowDialogs),
    );
}

/// What the open dialog has loaded or been told. Only its own part is used.
#[derive(Default)]
struct Contents {
    chooser: Option<native::Chooser>,

    shelf: Option<saves::Shelf>,
    share: Option<share::Form>,
    maker: Option<new_map::Maker>,
    place: Option<place::Importer>,
    settings: settings::Page,
}

/// What the player knows of already.
#[derive(Resource)]
struct Told {
    outcome: bool,
    events: usize,
}

impl FromWorld for Told {
    fn from_world(app: &mut World) -> Self {
        let game = &app.resource::<Session>().game;
        let events = if game.clock().tick == 0 { 0 } else { game.events_so_far() };
        Self { outcome: game.outcome().is_some(), events }
    }
}

/// What a dialog works with, and what it asks for.
struct DialogContext<'a> {
    gui: &'a Gui,
    texts: &'a Texts,
    session: &'a Session,
    library: &'a Library,
    settings: &'a mut Settings,
    errands: Vec<Errand>,
    commands: Vec<Command>,
    /// A tile to take the camera to.
    look_at: Option<TilePos>,
    /// The dialog to go on to, or none.
    next: Option<Option<Dialog>>,
}

impl DialogContext<'_> {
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
            |ui| widgets::icon_button(ui, Icon::Close, self.texts.say("panel-close"), false),
        );
        if close.clicked() {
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
    view: ResMut<'w, View>,
    told: ResMut<'w, Told>,
    pointer: ResMut<'w, Pointer>,
    toolbox: ResMut<'w, Toolbox>,
    selection: ResMut<'w, Selection>,
    overlays: ResMut<'w, Overlays>,
}

impl Open<'_> {
    fn back_out(&mut self, mode: Mode) {
        if self.dialogs.is_open() || mode == Mode::Backdrop {
            self.dialogs.close();
            self.loading.job = None;
        } else if self.view.shows_plan && self.toolbox.tool == crate::game::tools::Tool::Inspect {
            self.view.shows_plan = false;
        } else if self.view.minimap == MinimapSize::Enlarged {
            self.view.minimap = MinimapSize::Small;
        } else if self.pointer.stroke.take().is_some() || self.toolbox.back_out() { /* That was the step back. */
        } else if *self.selection != Selection::Nothing {
            *self.selection = Selection::Nothing;
        } else if self.overlays.is_open {
            self.overlays.is_open = false;
        } else {
            self.dialogs.open(Dialog::Menu);
        }
    }
}

/// Escape ends typing before any system sees it, so `was_typing` must say.
fn heed_keys(
    (gui, session, writer): (Res<Gui>, Res<Session>, Res<Writer>),
    mut open: Open,
    mut errands: MessageWriter<Errand>,
    mut screenshot: ResMut<crate::game::storage::screenshots::Wanted>,
    mut was_typing: Local<bool>,
) {
    if !std::mem::replace(&mut *was_typing, gui.egui_wants_keyboard_input()) && gui.is_escaped() {
        open.back_out(session.mode);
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
    let is_decided = session.mode != Mode::Backdrop && session.game.outcome().is_some();
    if is_decided && !open.dialogs.is_open() && !std::mem::replace(&mut open.told.outcome, true) {
        open.dialogs.open(Dialog::Verdict);
    }
    let is_listening =
        session.mode != Mode::Backdrop && !session.is_editing() && !open.dialogs.is_open();
    if let Some((event, _)) = session
        .game
        .story()
        .nth(open.told.events)
        .filter(|_| is_listening && open.told.events < session.game.events_so_far())
    {
        open.told.events += 1;
        gui.request_repaint();
        if event.then.iter().any(|it| matches!(it, Consequence::Say(_))) {
            open.dialogs.open(Dialog::Event(event.name.clone()));
        }
    }
}

fn show(
    (gui, texts, session, library): (Res<Gui>, Res<Texts>, Res<Session>, Res<OwnLibrary>),
    (mut dialogs, mut settings, mut loading): (ResMut<Dialogs>, ResMut<Settings>, ResMut<Loading>),
    (fonts, content): (Res<Fonts>, Res<Watch>),
    (mut view, mut requests): (ResMut<View>, MessageWriter<Request>),
    mut errands: MessageWriter<Errand>,
    (mut gallery, mut contents): (Local<library::Gallery>, Local<Contents>),
) {
    if std::mem::take(&mut dialogs.is_new) {
        *contents = default();
    }
    let Some(dialog) = &dialogs.open else { return };
    let mut context = DialogContext {
        gui: &gui,
        texts: &texts,
        session: &session,
        library: &library,
        settings: &mut settings,
        errands: Vec::new(),
        commands: Vec::new(),
        look_at: None,
        next: None,
    };
    let modal = egui::Modal::new(egui::Id::new(std::mem::discriminant(dialog)))
        .frame(widgets::card_frame(18));
    modal.backdrop_color(egui::Color32::from_black_alpha(110)).show(&gui, |ui| match dialog {
        Dialog::Menu => menu::show(ui, &mut context),
        Dialog::Help => help::show(ui, &mut context),
        Dialog::Settings => contents.settings.show(ui, &mut context, (&fonts, &content.folder)),
        Dialog::Scenarios => gallery.show(ui, &mut context),
        Dialog::Load => {
            contents.shelf.get_or_insert_with(|| saves::Shelf::new(&context)).load(ui, &mut context)
        }
        Dialog::SaveAs => {
            contents.shelf.get_or_insert_with(|| saves::Shelf::new(&context)).save(ui, &mut context)
        }
        Dialog::NewMap(mode) => contents
            .maker
            .get_or_insert_with(|| new_map::Maker::new(None))
            .show(ui, &mut context, *mode),
        Dialog::Import(path, mode) => contents
            .maker
            .get_or_insert_with(|| new_map::Maker::new(Some(path)))
            .show(ui, &mut context, *mode),
        Dialog::Place(files, mode) => contents
            .place
            .get_or_insert_with(|| place::Importer::new(files))
            .show(ui, &mut context, *mode),
        Dialog::Browse(purpose) => contents
            .chooser
            .get_or_insert_with(|| native::Chooser::new(purpose, &context))
            .show(ui, &mut context, purpose),
        Dialog::Ask(question) => question.show(ui, &mut context),
        Dialog::Recover(copy) => questions::recover(ui, &mut context, copy),
        Dialog::Offer(offer) => questions::offer(ui, &mut context, offer),
        Dialog::Error(text) => questions::error(ui, &mut context, text),
        Dialog::Loading => questions::loading(ui, &mut context, &mut loading),
        Dialog::Briefing => verdict::briefing(ui, &mut context),
        Dialog::Verdict => verdict::show(ui, &mut context),
        Dialog::Event(name) => verdict::event(ui, &mut context, name),
        Dialog::Share => {
            contents.share.get_or_insert_with(|| share::Form::new(&context)).show(ui, &mut context)
        }
    });
    let DialogContext { errands: asked, commands, look_at, next, .. } = context;
    requests.write_batch(commands.into_iter().map(Request::from));
    look_at.into_iter().for_each(|at| view.go_to_tile(at, session.game.world()));
    errands.write_batch(asked);
    match (next, dialog.clone()) {
        (Some(Some(next)), _) => dialogs.open(next),
        (Some(None), Dialog::Browse(Browse::PlaceFile(files, mode))) => {
            dialogs.open(Dialog::Place(files, mode))
        }
        (Some(None), _) => dialogs.close(),
        (None, _) => {}
    }
}
