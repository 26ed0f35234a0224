//! The heat map as a PNG: a square of pixels for each cell, and no text.

use super::shades::BLANK;
use super::sheet::Sheet;
use crate::budget::Budget;
use crate::error::{Error, Result};

/// A small table is enlarged to about this many pixels.
const GOOD_SIDE: usize = 1000;
const LARGEST_CELL: usize = 32;

pub fn png(sheet: &Sheet, budget: &Budget) -> Result<Vec<u8>> {
    let (across, down) = sheet.arrangement();
    let (columns, rows) = sheet.largest_panel();
    let gap = if sheet.panels.len() > 1 { columns / 40 + 1 } else { 0 };
    let (width, height) = (across * (columns + gap) - gap, down * (rows + gap) - gap);
    let scale = (GOOD_SIDE / width.max(height)).clamp(1, LARGEST_CELL);
    budget.fits_items::<[u8; 6]>((width * scale).saturating_mul(height * scale))?;
    let mut pixels: Vec<u8> = Vec::with_capacity(3 * width * height * scale * scale);
    for y in 0..height {
        budget.check()?;
        let start = pixels.len();
        for place in 0..across {
            let panel = sheet.panels.get(y / (rows + gap) * across + place);
            for column in 0..if place + 1 < across { columns + gap } else { columns } {
                let shade =
                    panel.and_then(|panel| sheet.shades.of(panel.cell(y % (rows + gap), column)));
                (0..scale).for_each(|_| pixels.extend(shade.map_or(BLANK, |shade| shade.colour)));
            }
        }
        (1..scale).for_each(|_| pixels.extend_from_within(start..start + 3 * width * scale));
    }
    let too_large = || Error::out_of_reach("this table is too large for a PNG");
    let [width, height] =
        [width, height].map(|side| u32::try_from(side * scale).map_err(|_| too_large()));
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width?, height?);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(&pixels).and_then(|()| writer.finish()));
    written.map_err(|_| too_large()).map(|()| file)
}
