//! The grid of tiles over a picture.

/// A tile's width and height, in the picture's pixels.
pub(super) const TILE: usize = 16;

/// The top left corner of each tile, row by row.
pub(super) fn corners(size: [u16; 2]) -> impl Iterator<Item = [usize; 2]> {
    let [width, height] = size.map(usize::from);
    (0..height).step_by(TILE).flat_map(move |top| (0..width).step_by(TILE).map(move |left| [left, top]))
}
