//! The program is killed while it saves. `ENSEN_KILLS` says how often.

use std::process::{Child, Command, Stdio};
use std::time::Instant;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{Folder, PROGRAM, setting};

/// Returns once it has begun to write, or has ended.
fn start_saving(folder: &Folder) -> Child {
    let arguments = "simulate next.ensen --seconds 0 -o game.ensen".split(' ');
    let mut child = Command::new(PROGRAM)
        .args(arguments)
        .current_dir(&folder.0)
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let counts = format!("/proc/{}/io", child.id());
    while child.try_wait().unwrap().is_none()
        && std::fs::read_to_string(&counts).is_ok_and(|counts| counts.contains("\nwchar: 0\n"))
    {
        std::thread::sleep(std::time::Duration::from_micros(200));
    }
    child
}

#[test]
fn the_earlier_file_or_the_new_one_always_loads() {
    let (folder, mut random) = (Folder::new(), Xoshiro256PlusPlus::seed_from_u64(1));
    folder.run("new -o map.ron --size 512x512").success();
    let [earlier, new] = [("earlier", 0), ("next", 5)]
        .map(|(name, seconds)| folder.json(&format!("simulate map.ron --seconds {seconds} -o {name}.ensen"))["state_hash"].clone());
    let (mut child, started) = (start_saving(&folder), Instant::now());
    assert!(child.wait().unwrap().success());
    let (saving, mut kept) = (started.elapsed(), 0);
    let kills = setting("ENSEN_KILLS", 20);
    for _ in 0..kills {
        std::fs::copy(folder.path("earlier.ensen"), folder.path("game.ensen")).unwrap();
        let mut child = start_saving(&folder);
        std::thread::sleep(saving.mul_f64(random.random::<f64>().powi(2)));
        child.kill().and_then(|()| child.wait()).unwrap();
        let found = folder.json("info game.ensen")["state_hash"].clone();
        assert!(found == earlier || found == new);
        kept += u64::from(found == earlier);
    }
    println!("of {kills} kills, {kept} left the earlier file");
    assert!(kept > 0, "no kill came in time");
}
