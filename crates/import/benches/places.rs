//! How the time that an import takes grows with the area of a town.

#[path = "../tests/places/country.rs"]
mod country;

use cpu_time::ProcessTime;

fn main() {
    let catalogue = ensen_content::Content::built_in().unwrap().catalogue;
    for reach in [1500.0, 5800.0] {
        let folder = tempfile::tempdir().unwrap();
        let wish = country::Country { reach, ..country::Country::upright() }.write(folder.path());
        let started = ProcessTime::now();
        let scenario = wish.import(&catalogue, &Default::default()).unwrap().scenario;
        let (bytes, (width, height)) = (scenario.to_ron().len(), scenario.size);
        println!(
            "{width} x {height} tiles, {} buildings, {bytes} bytes: {:.2?}",
            scenario.structures.len(),
            started.elapsed()
        );
    }
}
