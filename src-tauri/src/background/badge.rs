//! Draws the waiting count into the tray's icon, because trays have no badge that they all show.

use tauri::image::Image;

const ICON: Image<'static> = tauri::include_image!("../icons/128x128.png");
const RADIUS: i32 = 46;
const RED: [u8; 4] = [0xd9, 0x2d, 0x20, 0xff];
const WHITE: [u8; 4] = [0xff; 4];

/// Three cells by five, row by row from the highest bit. Finer shapes blur at a tray's size.
const DIGITS: [u16; 9] = [
    0b010_110_010_010_111,
    0b111_001_111_100_111,
    0b111_001_111_001_111,
    0b101_101_111_001_001,
    0b111_100_111_001_111,
    0b111_100_111_101_111,
    0b111_001_001_001_001,
    0b111_101_111_101_111,
    0b111_101_111_001_111,
];
const PLUS: u16 = 0b000_010_111_010_000;

/// Above nine it says "9+".
pub(super) fn icon(count: usize) -> Image<'static> {
    let Some(index) = count.checked_sub(1) else { return ICON };
    let (glyphs, cell) = DIGITS.get(index).map_or((vec![DIGITS[8], PLUS], 10), |digit| (vec![*digit], 12));
    let (size, columns) = (ICON.width() as i32, 4 * glyphs.len() as i32 - 1);
    // From the middle of the badge.
    let is_ink = |x: i32, y: i32| {
        let (column, row) = ((x + columns * cell / 2).div_euclid(cell), (y + 5 * cell / 2).div_euclid(cell));
        let inside = (0..columns).contains(&column) && (0..5).contains(&row) && column % 4 < 3;
        inside && glyphs[column as usize / 4] >> (14 - 3 * row - column % 4) & 1 == 1
    };
    let mut pixels = ICON.rgba().to_vec();
    for (at, pixel) in (0..).zip(pixels.chunks_exact_mut(4)) {
        let (x, y) = (at % size - (size - RADIUS), at / size - (size - RADIUS));
        if x * x + y * y < RADIUS * RADIUS {
            pixel.copy_from_slice(if is_ink(x, y) { &WHITE } else { &RED });
        }
    }
    Image::new_owned(pixels, ICON.width(), ICON.height())
}
