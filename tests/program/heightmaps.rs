//! Heightmaps in the kinds of PNG that have a palette, or several pixels to a byte.

use ensen_content::Content;
use ensen_formats::open;
use ensen_world::TilePos;
use png::{BitDepth, ColorType, Encoder};

use crate::Folder;

const WIDTH: usize = 128;
const HEIGHT: usize = 16;

/// Even bands of grey, from black in the west to white in the east.
fn bands(count: usize, colour: ColorType, depth: BitDepth) -> Vec<u8> {
    let (bits, has_palette) = (depth as usize, colour == ColorType::Indexed);
    let mut row = vec![0; WIDTH * bits / 8];
    for x in 0..WIDTH {
        let band = x * count / WIDTH;
        // The palette runs backwards, so that an index cannot pass for a grey.
        let sample = if has_palette { count - 1 - band } else { band };
        row[x * bits / 8] |= (sample as u8) << (8 - bits - x * bits % 8);
    }
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if has_palette {
        let greys = (0..count).rev().flat_map(|band| [(band * 255 / (count - 1)) as u8; 3]);
        encoder.set_palette(greys.collect::<Vec<_>>());
    }
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&row.repeat(HEIGHT)).unwrap();
    writer.finish().unwrap();
    bytes
}

#[test]
fn palettes_and_greys_of_one_two_and_four_bits_give_their_heights() {
    use BitDepth::{Eight, Four, One, Two};
    use ColorType::{Grayscale, Indexed};
    let (folder, catalogue) = (Folder::new(), Content::built_in().unwrap().catalogue);
    let every_step: Vec<i16> = (0..=14).collect();
    for (colour, depth, land) in [
        (Grayscale, One, &[0][..]),
        (Grayscale, Two, &[0, 7, 14]),
        (Grayscale, Four, &every_step),
        (Indexed, One, &[0]),
        (Indexed, Two, &[0, 7, 14]),
        (Indexed, Four, &every_step),
        (Indexed, Eight, &every_step),
    ] {
        let count = 1 + land.len();
        std::fs::write(folder.path("land.png"), bands(count, colour, depth)).unwrap();
        folder.run("new -o land.ron --heightmap land.png --relief 14 --bare").success();
        let game = open(&folder.path("land.ron"), &catalogue).unwrap().game;
        let middle = |band: usize| {
            let x = (2 * band + 1) * WIDTH / (2 * count);
            game.world().tile(TilePos::new(x as i32, 8)).unwrap()
        };
        let heights: Vec<i16> = (1..count).map(|band| middle(band).top()).collect();
        assert_eq!(heights, land, "{colour:?} {depth:?}");
        assert!(
            (0..count).all(|band| middle(band).is_wet() == (band == 0)),
            "{colour:?} {depth:?}"
        );
    }
}
