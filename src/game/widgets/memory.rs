//! Results that take too long to work out in every frame.

use std::sync::Arc;

use bevy_egui::egui::{self, Ui};

/// A value that is worked out again only when its `key` changes.
pub fn remembered<K, T>(ui: &Ui, name: &str, key: K, make: impl FnOnce() -> T) -> Arc<T>
where
    K: Clone + PartialEq + Send + Sync + 'static,
    T: Send + Sync + 'static,
{
    let id = egui::Id::new(name);
    let known = ui.data(|data| data.get_temp::<(K, Arc<T>)>(id)).filter(|(known, _)| *known == key);
    let value = known.map_or_else(|| Arc::new(make()), |(_, value)| value);
    ui.data_mut(|data| data.insert_temp(id, (key, value.clone())));
    value
}
