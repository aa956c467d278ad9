//! Turns the words of drawing calls into shapes.
//!
//! A picture has a few plain shapes in world units. The pen makes the rest out of those: it applies
//! the transform and the tint itself, and places what is drawn in pixels under a camera of its own.

use std::f32::consts::{FRAC_PI_2, TAU};

use netinput_formats::game::{Color, Shape};

use super::fault::{Ran, Stop};
use super::heap::Heap;
use super::text;
use super::words::Words;
use crate::ir::CANONICAL_NAN;
use crate::limits;
use crate::model::Figure;

type Point = [f32; 2];

/// A character's width, over its height. The picture's real typeface is not known here.
const CHARACTER_WIDTH: f32 = 0.5;
const LINE_HEIGHT: f32 = 1.2;
/// The straight pieces in a quarter of a curve.
const SEGMENTS: usize = 6;
/// The bytes of a `Vertex`: a position and a colour.
const VERTEX_BYTES: usize = 24;

#[derive(Clone, Copy, PartialEq)]
struct Camera {
    center: Point,
    half_height: f32,
}

/// What the calls so far have set.
#[derive(Clone, Copy)]
struct State {
    camera: Option<Camera>,
    /// The screen's size, while positions are pixels from its top left corner.
    pixels: Option<Point>,
    origin: Point,
    angle: f32,
    tint: Color,
}

impl Default for State {
    fn default() -> Self {
        Self { camera: None, pixels: None, origin: [0.0; 2], angle: 0.0, tint: [1.0; 4] }
    }
}

#[derive(Default)]
pub(super) struct Pen {
    pub shapes: Vec<Shape>,
    /// Set while views run for the input alone, so that no shapes are made.
    lifted: bool,
    /// The picture's height in pixels, which the camera has until one is set.
    height: f32,
    state: State,
    saved: Vec<State>,
    /// The camera that the shapes so far end with.
    shown: Option<Camera>,
    text_bytes: usize,
}

/// A call's words, taken in order.
struct Arguments<'a>(&'a [u8]);

impl Arguments<'_> {
    fn word(&mut self) -> u32 {
        let word = self.0.word(0);
        self.0 = &self.0[4..];
        word
    }

    fn float(&mut self) -> f32 {
        f32::from_bits(self.word())
    }

    fn floats<const N: usize>(&mut self) -> [f32; N] {
        std::array::from_fn(|_| self.float())
    }

    /// The colour, after the width that only an outline has.
    fn ink(&mut self, filled: bool) -> Color {
        if !filled {
            self.word();
        }
        self.floats()
    }
}

fn turned([x, y]: Point, angle: f32) -> Point {
    let (sine, cosine) = libm::sincosf(angle);
    [x * cosine - y * sine, x * sine + y * cosine]
}

fn sum(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

/// Points along an ellipse, with both ends.
fn curve(
    center: Point,
    radii: Point,
    start: f32,
    sweep: f32,
    segments: usize,
) -> impl Iterator<Item = Point> {
    (0..=segments).map(move |step| {
        let [x, y] = turned([1.0, 0.0], start + sweep * step as f32 / segments as f32);
        sum(center, [x * radii[0], y * radii[1]])
    })
}

fn text_size(text: &str, height: f32) -> Point {
    let longest = text.split('\n').map(|line| line.chars().count()).max().unwrap_or(0);
    [
        longest as f32 * CHARACTER_WIDTH * height,
        (1.0 + LINE_HEIGHT * text.matches('\n').count() as f32) * height,
    ]
}

impl Pen {
    /// A pen for a picture that is this many pixels high.
    pub fn new(height: f32) -> Self {
        Self { height, ..Self::default() }
    }

    pub fn lifted() -> Self {
        Self { lifted: true, ..Self::default() }
    }

    /// Carries out a call, and gives its result's words.
    pub fn apply(&mut self, figure: Figure, words: &[u8], heap: &mut Heap) -> Ran<[u32; 2]> {
        let mut arguments = Arguments(words);
        let state = &mut self.state;
        match figure {
            Figure::MeasureText => {
                let handle = arguments.word();
                heap.work += heap.get(handle).bytes.len();
                return Ok(text_size(heap.text(handle), arguments.float()).map(canonical));
            }
            Figure::ScreenToWorld | Figure::WorldToScreen => {
                let [x, y, width, height] = arguments.floats();
                let Camera { center, half_height } =
                    state.camera.unwrap_or(Camera { center: [0.0; 2], half_height: height / 2.0 });
                let unit = 2.0 * half_height / height;
                let point = if figure == Figure::ScreenToWorld {
                    sum(center, [(x - width / 2.0) * unit, (height / 2.0 - y) * unit])
                } else {
                    [width / 2.0 + (x - center[0]) / unit, height / 2.0 - (y - center[1]) / unit]
                };
                return Ok(point.map(canonical));
            }
            Figure::Camera => {
                let center = arguments.floats();
                state.camera = Some(Camera { center, half_height: arguments.float() });
                state.pixels = None;
                self.shown = None;
                self.show_camera()?;
            }
            Figure::Pixels => state.pixels = Some(arguments.floats()),
            Figure::Transform => {
                state.origin = sum(state.origin, turned(arguments.floats(), state.angle));
                state.angle += arguments.float();
            }
            Figure::Tint => state.tint.iter_mut().for_each(|channel| *channel *= arguments.float()),
            Figure::Save => {
                self.saved.push(self.state);
                return Ok([self.saved.len() as u32 - 1, 0]);
            }
            Figure::Restore => {
                let depth = (arguments.word() as usize).min(self.saved.len());
                self.state = self.saved.drain(depth..).next().unwrap_or(self.state);
            }
            _ if self.lifted => {}
            _ => self.paint(figure, arguments, heap)?,
        }
        Ok([0; 2])
    }

    fn paint(&mut self, figure: Figure, mut arguments: Arguments<'_>, heap: &mut Heap) -> Ran {
        match figure {
            Figure::Clear => self.push(Shape::Clear { color: self.color(arguments.floats()) }),
            Figure::Circle { filled } => {
                let [x, y, radius] = arguments.floats();
                self.ellipse([x, y], [radius; 2], arguments.ink(filled), filled)
            }
            Figure::Ellipse { filled } => {
                self.ellipse(arguments.floats(), arguments.floats(), arguments.ink(filled), filled)
            }
            Figure::Rect { filled } => {
                let [x, y, width, height, extra] = arguments.floats();
                self.rectangle(
                    [x, y],
                    [width, height],
                    0.0,
                    if filled { extra } else { 0.0 },
                    arguments.floats(),
                    filled,
                )
            }
            Figure::RoundRect { filled } => {
                let [x, y, width, height, radius] = arguments.floats();
                self.rectangle([x, y], [width, height], radius, 0.0, arguments.ink(filled), filled)
            }
            Figure::Shape => self.shape(arguments),
            Figure::Line => {
                self.line(arguments.floats(), arguments.floats(), arguments.float(), arguments.floats())
            }
            Figure::Arc => {
                let [x, y, radius, start, sweep] = arguments.floats();
                let points: Vec<_> = curve([x, y], [radius; 2], start, sweep, 4 * SEGMENTS).collect();
                self.path(&points, arguments.ink(false))
            }
            Figure::Mesh => self.mesh([arguments.word(), arguments.word()], heap),
            Figure::Text => self.text(heap.text(arguments.word()), arguments),
            _ => Ok(()),
        }
    }

    fn push(&mut self, shape: Shape) -> Ran {
        if self.shapes.len() == limits::SHAPES {
            return Err(Stop::new(format!("drew more than the limit of {} shapes", limits::SHAPES)));
        }
        self.shapes.push(shape);
        Ok(())
    }

    /// Adds a camera to the shapes, if what comes next is under another than the last.
    fn show_camera(&mut self) -> Ran {
        let camera = self.state.camera.filter(|_| self.state.pixels.is_none());
        let bits = |camera: Option<Camera>| {
            camera.map(|it| [it.center[0], it.center[1], it.half_height].map(f32::to_bits))
        };
        if self.lifted || bits(std::mem::replace(&mut self.shown, camera)) == bits(camera) {
            return Ok(());
        }
        let Camera { center, half_height } =
            camera.unwrap_or(Camera { center: [0.0; 2], half_height: self.height / 2.0 });
        self.push(Shape::Camera { center, half_height })
    }

    fn draw(&mut self, shape: Shape) -> Ran {
        self.show_camera()?;
        self.push(shape)
    }

    fn color(&self, color: Color) -> Color {
        std::array::from_fn(|channel| color[channel] * self.state.tint[channel])
            .map(|it| if it > 0.0 { it.min(1.0) } else { 0.0 })
    }

    /// Where a point is under the camera that is shown.
    fn place(&self, point: Point) -> Point {
        let State { origin, angle, pixels, .. } = self.state;
        let [x, y] =
            if angle == 0.0 && origin == [0.0; 2] { point } else { sum(origin, turned(point, angle)) };
        pixels.map_or([x, y], |[width, height]| [x - width / 2.0, height / 2.0 - y])
    }

    fn path(&mut self, points: &[Point], color: Color) -> Ran {
        points.windows(2).try_for_each(|ends| self.line(ends[0], ends[1], 0.0, color))
    }

    /// The points go round a convex shape.
    fn polygon(&mut self, mut points: Vec<Point>, color: Color, filled: bool) -> Ran {
        if !filled {
            points.push(points[0]);
            return self.path(&points, color);
        }
        let points = points.into_iter().map(|point| self.place(point)).collect();
        self.draw(Shape::Polygon { points, color: self.color(color) })
    }

    fn ellipse(&mut self, center: Point, radii: Point, color: Color, filled: bool) -> Ran {
        if radii[0].to_bits() != radii[1].to_bits() {
            return self.polygon(
                curve(center, radii, 0.0, TAU, 4 * SEGMENTS).skip(1).collect(),
                color,
                filled,
            );
        }
        self.draw(Shape::Circle {
            center: self.place(center),
            radius: radii[0],
            color: self.color(color),
            filled,
        })
    }

    fn rectangle(
        &mut self,
        center: Point,
        size: Point,
        radius: f32,
        angle: f32,
        color: Color,
        filled: bool,
    ) -> Ran {
        let radius = radius.min(size[0] / 2.0).min(size[1] / 2.0).max(0.0);
        if radius == 0.0 && angle == 0.0 && self.state.angle == 0.0 {
            return self.draw(Shape::Rect {
                center: self.place(center),
                size,
                color: self.color(color),
                filled,
            });
        }
        let [x, y] = size.map(|length| length / 2.0 - radius);
        let corners =
            [[x, y], [-x, y], [-x, -y], [x, -y]].into_iter().zip(0u8..).flat_map(|(corner, quarter)| {
                let points = curve(corner, [radius; 2], f32::from(quarter) * FRAC_PI_2, FRAC_PI_2, SEGMENTS);
                points.take(if radius == 0.0 { 1 } else { usize::MAX })
            });
        self.polygon(corners.map(|point| sum(center, turned(point, angle))).collect(), color, filled)
    }

    /// The fields of a `Shape`, in order. Its softness and its second colour are not shown.
    fn shape(&mut self, mut fields: Arguments<'_>) -> Ran {
        let [x, y, width, height, radius] = fields.floats();
        let is_ellipse = fields.word() != 0;
        let inks: [Color; 2] = [fields.floats(), fields.floats()];
        let outlined = fields.float() > 0.0;
        inks.into_iter().zip([true, false]).take(1 + usize::from(outlined)).try_for_each(|(color, filled)| {
            if is_ellipse {
                self.ellipse([x, y], [width / 2.0, height / 2.0], color, filled)
            } else {
                self.rectangle([x, y], [width, height], radius, 0.0, color, filled)
            }
        })
    }

    fn line(&mut self, from: Point, to: Point, width: f32, color: Color) -> Ran {
        if width > 0.0 {
            let [x, y] = [0, 1].map(|axis| to[axis] - from[axis]);
            let size = [libm::hypotf(x, y) + width, width];
            return self.rectangle(
                sum(from, [x / 2.0, y / 2.0]),
                size,
                width / 2.0,
                libm::atan2f(y, x),
                color,
                true,
            );
        }
        self.draw(Shape::Line { from: self.place(from), to: self.place(to), color: self.color(color) })
    }

    /// Each triangle has the colour of its first corner. One with a corner that is missing is left out.
    fn mesh(&mut self, handles: [u32; 2], heap: &mut Heap) -> Ran {
        for handle in handles {
            heap.make_whole(handle)?;
        }
        heap.work += heap.get(handles[1]).bytes.len();
        let [vertices, indexes] = handles.map(|handle| &heap.get(handle).bytes);
        let vertices = vertices.as_chunks::<VERTEX_BYTES>().0;
        for triangle in indexes.chunks_exact(12) {
            let corners: Option<Vec<_>> =
                triangle.words(0, 3).map(|index| vertices.get(index as usize)).collect();
            let Some(corners) = corners else { continue };
            let points = corners.iter().map(|&corner| Arguments(corner).floats()).collect();
            self.polygon(points, Arguments(&corners[0][8..]).floats(), true)?;
        }
        Ok(())
    }

    fn text(&mut self, text: &str, mut arguments: Arguments<'_>) -> Ran {
        self.text_bytes += text.len() + 1;
        text::within_limit(self.text_bytes)?;
        let [x, y] = self.place(arguments.floats());
        let height = arguments.float();
        let color = self.color(arguments.floats());
        // The anchors go in rows of three, from the top left.
        let anchor = arguments.word().min(8);
        if anchor == 0 {
            return self.draw(Shape::Text { text: text.into(), top_left: [x, y], height, color });
        }
        let top = y + text_size(text, height)[1] * (anchor / 3) as f32 / 2.0;
        text.split('\n').enumerate().try_for_each(|(index, line)| {
            let left = x - text_size(line, height)[0] * (anchor % 3) as f32 / 2.0;
            let top_left = [left, top - LINE_HEIGHT * height * index as f32];
            self.draw(Shape::Text { text: line.into(), top_left, height, color })
        })
    }
}

/// A float's bits as memory holds them.
fn canonical(float: f32) -> u32 {
    if float.is_nan() { CANONICAL_NAN } else { float.to_bits() }
}
