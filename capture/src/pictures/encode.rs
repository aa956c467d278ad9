//! Encoding what changed in a window.

use std::time::Duration;

use jpeg_encoder::{ColorType, SamplingFactor};
use netinput_formats::trace::pictures::Picture;

use super::budget::Budget;
use super::tiles::{TILE, corners};

/// The time between pictures. It leaves room for a late one within ten a second.
pub const INTERVAL: Duration = Duration::from_millis(95);

/// A larger window is shrunk to fit this, which bounds the cost of a picture.
const LARGEST: [usize; 2] = [1600, 1000];
/// The most pictures that build on a whole one, which bounds the cost of showing any moment.
const RUN: u32 = 100;
/// Bytes in a pixel.
const PIXEL: usize = 4;

/// A window's pixels at one moment.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// The window's width and height.
    pub size: [u16; 2],
    /// Blue, green, red and an unused byte for each pixel, row by row from the top.
    pub pixels: Vec<u8>,
}

/// Encodes the frames of one recording, which come one [`INTERVAL`] apart.
#[derive(Default)]
pub struct Encoder {
    budget: Budget,
    /// The frame that the stored pictures add up to, and how many times they shrink it.
    stored: Frame,
    shrink: usize,
    /// How many more pictures may build on the last whole one. None if the next must be whole.
    run_left: Option<u32>,
}

impl Encoder {
    /// Makes the next picture a whole one, as after a pause.
    pub fn start_over(&mut self) {
        self.run_left = None;
    }

    /// Encodes a frame, with no time yet. None if nothing changed. It leaves an older frame in `frame`.
    pub fn encode(&mut self, frame: &mut Frame) -> Option<Picture> {
        let picture = if self.budget.is_spent() { None } else { self.changes(frame) };
        if picture.is_some() {
            std::mem::swap(&mut self.stored, frame);
        }
        if self.budget.spend(picture.as_ref().map_or(0, |picture| picture.data.len())) {
            self.start_over();
        }
        picture
    }

    fn changes(&mut self, frame: &Frame) -> Option<Picture> {
        let [width, height] = frame.size.map(usize::from);
        let to_fit = width.div_ceil(LARGEST[0]).max(height.div_ceil(LARGEST[1]));
        let shrink = to_fit * self.budget.shrink();
        let size = [width, height].map(|side| side.div_ceil(shrink) as u16);
        if std::mem::replace(&mut self.shrink, shrink) != shrink || frame.size != self.stored.size {
            self.start_over();
        }
        let changed: Vec<bool> =
            corners(size).map(|corner| self.run_left.is_none() || self.differs(frame, corner)).collect();
        let count = changed.iter().filter(|&&changed| changed).count();
        if count == 0 {
            return None;
        }
        let run_left = self.run_left.and_then(|left| left.checked_sub(1));
        let run_left = run_left.filter(|_| count <= changed.len() / 2);
        let mut data = Vec::new();
        let mut pixels = Vec::new();
        if run_left.is_some() {
            let byte = |bits: &[bool]| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
            data.extend(changed.chunks(8).map(byte));
            for (corner, _) in corners(size).zip(&changed).filter(|&(_, &changed)| changed) {
                frame.shrink_into(&mut pixels, corner, [TILE; 2], shrink);
            }
            // With colour at half the resolution, unrelated tiles would tint each other.
            self.jpeg(
                &mut data,
                &pixels,
                [TILE, count * TILE].map(|side| side as u16),
                SamplingFactor::F_1_1,
            );
        } else if shrink == 1 {
            self.jpeg(&mut data, &frame.pixels, size, SamplingFactor::F_2_2);
        } else {
            frame.shrink_into(&mut pixels, [0, 0], size.map(usize::from), shrink);
            self.jpeg(&mut data, &pixels, size, SamplingFactor::F_2_2);
        }
        self.run_left = run_left.or(Some(RUN));
        Some(Picture { window: frame.size, size, is_whole: run_left.is_none(), data, ..Picture::default() })
    }

    fn differs(&self, frame: &Frame, corner: [usize; 2]) -> bool {
        let [width, height] = frame.size.map(usize::from);
        let [left, top] = corner.map(|place| place * self.shrink);
        let side = TILE * self.shrink;
        (top..height.min(top + side)).any(|row| {
            let bytes = (row * width + left) * PIXEL..(row * width + width.min(left + side)) * PIXEL;
            frame.pixels[bytes.clone()] != self.stored.pixels[bytes]
        })
    }

    fn jpeg(&self, out: &mut Vec<u8>, pixels: &[u8], [width, height]: [u16; 2], sampling: SamplingFactor) {
        let mut encoder = jpeg_encoder::Encoder::new(out, self.budget.quality());
        encoder.set_sampling_factor(sampling);
        encoder.encode(pixels, width, height, ColorType::Bgra).expect("the pixels fill the size");
    }
}

impl Frame {
    /// Adds a rectangle of the shrunk frame to `out`. Past the frame's edge, the edge is repeated.
    ///
    /// Each pixel is the mean of four, so shrinking further costs less.
    fn shrink_into(
        &self,
        out: &mut Vec<u8>,
        [left, top]: [usize; 2],
        [across, down]: [usize; 2],
        shrink: usize,
    ) {
        let [width, height] = self.size.map(usize::from);
        let pixels = self.pixels.as_chunks::<PIXEL>().0;
        let samples = |place: usize, side: usize| {
            [shrink / 4, shrink * 3 / 4].map(|offset| (place * shrink + offset).min(side - 1))
        };
        // The mean of each byte, without a carry from one into the next.
        let mean = |a: u32, b: u32| (a & b) + (((a ^ b) & 0xfefe_fefe) >> 1);
        for y in top..top + down {
            let rows = samples(y, height).map(|row| &pixels[row * width..][..width]);
            out.extend((left..left + across).flat_map(|x| {
                let [near, far] = samples(x, width);
                let [upper, lower] =
                    rows.map(|row| mean(u32::from_ne_bytes(row[near]), u32::from_ne_bytes(row[far])));
                mean(upper, lower).to_ne_bytes()
            }));
        }
    }
}
