//! Threads that bake in the background: all of them what the picture waits for, and one of them
//! what it may want next.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::cache::SpriteCache;
use crate::looks::Look;

/// Finds the looks of some view.
pub(super) type Scout = Box<dyn FnOnce() -> (Arc<SpriteCache>, Vec<Look>) + Send>;

#[derive(Default)]
struct Orders {
    urgent: Vec<(Arc<SpriteCache>, Look)>,
    urgent_in_hand: usize,
    soon: VecDeque<(Arc<SpriteCache>, Look)>,
    scouts: VecDeque<Scout>,
    /// Baking ahead stops once these caches hold so many bytes between them.
    room: (Vec<Arc<SpriteCache>>, usize),
    is_closed: bool,
}

#[derive(Default)]
struct Board {
    orders: Mutex<Orders>,
    changed: Condvar,
}

/// The threads end when it is dropped.
pub(crate) struct Bakers(Arc<Board>);

impl Bakers {
    pub fn start() -> Self {
        let board = Arc::<Board>::default();
        for index in 0..rayon::current_num_threads().max(2) {
            let board = board.clone();
            std::thread::spawn(move || board.work(index == 0));
        }
        Self(board)
    }

    /// In place of whatever was urgent before. Says whether all were done in time.
    pub fn hurry(&self, cache: &Arc<SpriteCache>, looks: Vec<Look>, deadline: Instant) -> bool {
        let mut orders = self.0.orders.lock();
        orders.urgent = looks.into_iter().map(|look| (cache.clone(), look)).collect();
        self.0.changed.notify_all();
        let is_waiting =
            |orders: &mut Orders| !orders.urgent.is_empty() || orders.urgent_in_hand > 0;
        !self.0.changed.wait_while_until(&mut orders, is_waiting, deadline).timed_out()
    }

    pub fn bake_soon(&self, cache: &Arc<SpriteCache>, look: Look) {
        let mut orders = self.0.orders.lock();
        if orders.soon.front().is_none_or(|(_, first)| *first != look) {
            orders.soon.push_front((cache.clone(), look));
        }
        self.0.changed.notify_all();
    }

    /// In place of all that was to be baked ahead.
    pub(super) fn look_ahead(&self, scouts: VecDeque<Scout>, room: (Vec<Arc<SpriteCache>>, usize)) {
        let mut orders = self.0.orders.lock();
        (orders.scouts, orders.soon, orders.room) = (scouts, VecDeque::new(), room);
        self.0.changed.notify_all();
    }
}

impl Drop for Bakers {
    fn drop(&mut self) {
        self.0.orders.lock().is_closed = true;
        self.0.changed.notify_all();
    }
}

impl Board {
    fn work(&self, looks_ahead: bool) {
        let mut orders = self.orders.lock();
        while !orders.is_closed {
            if let Some((cache, look)) = orders.urgent.pop() {
                orders.urgent_in_hand += 1;
                MutexGuard::unlocked(&mut orders, || cache.get(look));
                orders.urgent_in_hand -= 1;
                if orders.urgent.is_empty() {
                    self.changed.notify_all();
                }
            } else if let Some((cache, look)) = orders.soon.pop_front_if(|_| looks_ahead) {
                MutexGuard::unlocked(&mut orders, || cache.get(look));
                let (caches, room) = &orders.room;
                if caches.iter().map(|cache| cache.bytes()).sum::<usize>() >= *room {
                    (orders.soon, orders.scouts) = Default::default();
                }
            } else if let Some(scout) = orders.scouts.pop_front_if(|_| looks_ahead) {
                let (cache, looks) = MutexGuard::unlocked(&mut orders, scout);
                orders.soon.extend(looks.into_iter().map(|look| (cache.clone(), look)));
            } else {
                self.changed.wait(&mut orders);
            }
        }
    }
}
