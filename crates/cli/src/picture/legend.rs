//! The strip under the map: a scale bar, and what the colours mean.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};
use surefoot::glam::{Vec2, Vec3};
use tiny_skia::Pixmap;

use super::frame::{Frame, MARGIN};
use super::shading::{STEEP, VOID, height_colour};
use super::{OUTLINE, colour, set_pixel};

/// In pixels, as are all lengths here.
pub(super) const HEIGHT: u32 = 44;
const FONT: RasterHeight = RasterHeight::Size20;
const INK: Vec3 = Vec3::new(0.88, 0.89, 0.91);
const LONGEST_SCALE_BAR: f32 = 200.0;
const SPACE: usize = 10;

pub(super) fn draw(canvas: &mut Pixmap, frame: &Frame, [low, high]: [f32; 2]) {
    let (mut pen, metres) = draw_scale_bar(canvas, frame);
    pen.text(&format!("{metres} m   height {low:.1}"));
    pen.bar(120, 14, height_colour);
    pen.text(&format!("{high:.1} m  "));
    pen.bar(14, 14, |_| STEEP);
    pen.text("steep");
}

pub(super) fn draw_2d(canvas: &mut Pixmap, frame: &Frame, keys: &[(&str, Vec3)]) {
    let (mut pen, length) = draw_scale_bar(canvas, frame);
    pen.text(&format!("{length} px "));
    pen.keys(keys);
}

/// Returns the canvas with one more strip under it.
pub(super) fn with_keys(canvas: &Pixmap, keys: &[(&str, Vec3)]) -> Pixmap {
    let mut taller = Pixmap::new(canvas.width(), canvas.height() + HEIGHT).expect("a canvas has an area");
    taller.fill(colour(VOID));
    taller.data_mut()[..canvas.data().len()].copy_from_slice(canvas.data());
    Pen::at(&mut taller, MARGIN as usize, canvas.height() as usize).keys(keys);
    taller
}

/// Writes dark digits around a point, on a ground of this colour.
pub(super) fn draw_number(canvas: &mut Pixmap, number: usize, centre: Vec2, paper: Vec3) {
    let digits = number.to_string();
    let size = Vec2::new((digits.len() * get_raster_width(FontWeight::Regular, FONT)) as f32, FONT.val() as f32);
    let corner = (centre - size / 2.0).round();
    Pen { ink: OUTLINE, paper, ..Pen::at(canvas, corner.x as usize, corner.y as usize) }.text(&digits);
}

/// Returns the pen after the bar, and the length that the bar stands for.
fn draw_scale_bar<'a>(canvas: &'a mut Pixmap, frame: &Frame) -> (Pen<'a>, f32) {
    let mut pen = Pen::at(canvas, MARGIN as usize, frame.height);
    let length = round_length_below(LONGEST_SCALE_BAR / frame.pixels_per_unit);
    pen.bar((length * frame.pixels_per_unit).round() as usize, 4, |_| INK);
    (pen, length)
}

/// The longest length of 1, 2 or 5 times a power of ten that fits.
fn round_length_below(metres: f32) -> f32 {
    let power = 10_f64.powf(metres.log10().floor().into());
    [5.0, 2.0].into_iter().map(|digit| (digit * power) as f32).find(|&length| length <= metres).unwrap_or(power as f32)
}

/// Writes from left to right, and drops what passes the edge.
struct Pen<'a> {
    canvas: &'a mut Pixmap,
    x: usize,
    top: usize,
    ink: Vec3,
    paper: Vec3,
}

impl<'a> Pen<'a> {
    fn at(canvas: &'a mut Pixmap, x: usize, top: usize) -> Self {
        Self { canvas, x, top, ink: INK, paper: VOID }
    }

    fn keys(&mut self, keys: &[(&str, Vec3)]) {
        for &(meaning, rgb) in keys {
            self.bar(14, 14, |_| rgb);
            self.text(meaning);
        }
    }

    fn bar(&mut self, length: usize, thickness: usize, colour_along: impl Fn(f32) -> Vec3) {
        let rows = (FONT.val() - thickness) / 2..(FONT.val() + thickness) / 2;
        for column in 0..length {
            rows.clone().for_each(|row| self.dot(column, row, colour_along(column as f32 / length as f32)));
        }
        self.x += length + SPACE;
    }

    fn text(&mut self, text: &str) {
        for glyph in text.chars().filter_map(|character| get_raster(character, FontWeight::Regular, FONT)) {
            for (row, coverages) in glyph.raster().iter().enumerate() {
                for (column, &coverage) in coverages.iter().enumerate().filter(|(_, coverage)| **coverage > 0) {
                    self.dot(column, row, self.paper.lerp(self.ink, f32::from(coverage) / 255.0));
                }
            }
            self.x += glyph.width();
        }
        self.x += SPACE;
    }

    fn dot(&mut self, column: usize, row: usize, rgb: Vec3) {
        if self.x + column < self.canvas.width() as usize && self.top + row < self.canvas.height() as usize {
            set_pixel(self.canvas, self.x + column, self.top + row, rgb);
        }
    }
}
