//! Putting the picture of any moment together.

use netinput_formats::trace::pictures::{Picture, Pictures, PicturesError};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::tiles::{TILE, corners};

/// Bytes in a pixel.
const PIXEL: usize = 3;

/// A decoded picture.
#[derive(Clone, Debug, Default)]
pub struct Image {
    /// The window's width and height, in the pixels of `mouse.position`.
    pub window: [u16; 2],
    /// The image's width and height.
    pub size: [u16; 2],
    /// Red, green and blue for each pixel, row by row from the top.
    pub pixels: Vec<u8>,
}

impl Image {
    /// The image made `factor` times smaller, with each pixel the mean of those that it stands for.
    pub fn shrunk(&self, factor: usize) -> Self {
        let [width, height] = self.size.map(usize::from);
        let size = [width, height].map(|side| side.div_ceil(factor));
        let mut sums = vec![[0; PIXEL + 1]; size[0] * size[1]];
        for (y, row) in self.pixels.chunks(width * PIXEL).enumerate() {
            for (sum, pixels) in sums[y / factor * size[0]..].iter_mut().zip(row.chunks(factor * PIXEL)) {
                for &[red, green, blue] in pixels.as_chunks().0 {
                    *sum = [
                        sum[0] + u32::from(red),
                        sum[1] + u32::from(green),
                        sum[2] + u32::from(blue),
                        sum[3] + 1,
                    ];
                }
            }
        }
        let pixels = sums
            .iter()
            .flat_map(|&[red, green, blue, count]| [red, green, blue].map(|sum| (sum / count) as u8));
        Self { window: self.window, size: size.map(|side| side as u16), pixels: pixels.collect() }
    }
}

/// Decodes one recording's pictures. The picture after the last one costs least.
#[derive(Debug, Default)]
pub struct Decoder {
    image: Image,
    /// The picture that `image` shows.
    shown: Option<usize>,
}

impl Decoder {
    /// What the window showed in the picture with this index.
    pub fn image(&mut self, pictures: &Pictures, index: usize) -> Result<&Image, PicturesError> {
        let base = pictures.base_of(index);
        let first =
            self.shown.take().filter(|shown| (base..=index).contains(shown)).map_or(base, |at| at + 1);
        for next in first..=index {
            let picture = pictures.read(next)?;
            self.apply(&picture).ok_or(PicturesError::Damaged(picture.time))?;
        }
        self.shown = Some(index);
        Ok(&self.image)
    }

    fn apply(&mut self, picture: &Picture) -> Option<()> {
        let Picture { window, size, .. } = *picture;
        let [width, height] = size.map(usize::from);
        if picture.is_whole {
            self.image = Image { window, size, pixels: jpeg(&picture.data, [width, height])? };
            return Some(());
        } else if size != self.image.size {
            return None;
        }
        let (bits, tiles) = picture.data.split_at_checked(corners(size).count().div_ceil(8))?;
        let changed = corners(size).enumerate().filter(|(tile, _)| bits[tile / 8] >> (tile % 8) & 1 == 1);
        let changed: Vec<[usize; 2]> = changed.map(|(_, corner)| corner).collect();
        let tiles = jpeg(tiles, [TILE, changed.len() * TILE])?;
        for ([left, top], tile) in changed.into_iter().zip(tiles.chunks(TILE * TILE * PIXEL)) {
            let length = TILE.min(width - left) * PIXEL;
            for (row, pixels) in (top..height).zip(tile.chunks(TILE * PIXEL)) {
                self.image.pixels[(row * width + left) * PIXEL..][..length]
                    .copy_from_slice(&pixels[..length]);
            }
        }
        Some(())
    }
}

/// Decodes a JPEG that has exactly this size.
fn jpeg(data: &[u8], [width, height]: [usize; 2]) -> Option<Vec<u8>> {
    let options = DecoderOptions::default().set_max_width(width).set_max_height(height);
    let options = options.jpeg_set_out_colorspace(ColorSpace::RGB);
    let pixels = JpegDecoder::new_with_options(ZCursor::new(data), options).decode().ok()?;
    (pixels.len() == width * height * PIXEL).then_some(pixels)
}
