//! Icons, drawn as shapes so that they are sharp at any scale.

use egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

/// A small picture for a button or a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named for what it shows")]
pub enum Icon {
    Play,
    Pause,
    Stop,
    Record,
    Restart,
    StepBack,
    StepForward,
    Previous,
    Next,
    Plus,
    Minus,
    Close,
    Check,
    Warning,
    Folder,
    Save,
    Flag,
    Keyboard,
    /// The product's mark: a pulse.
    Pulse,
}

impl Icon {
    /// Paints the icon in a square of side `size`.
    pub fn paint(self, painter: &Painter, center: Pos2, size: f32, color: Color32) {
        // The coordinates below run from -6 to 6.
        let unit = size / 12.0;
        let at = |points: &[(f32, f32)]| points.iter().map(|&(x, y)| center + vec2(x, y) * unit).collect();
        let line = |points: &[(f32, f32)]| {
            painter.add(Shape::line(at(points), Stroke::new(1.4 * unit, color)));
        };
        let fill = |points: &[(f32, f32)]| {
            painter.add(Shape::convex_polygon(at(points), color, Stroke::NONE));
        };
        let bar = |left: f32, right: f32| fill(&[(left, -4.5), (right, -4.5), (right, 4.5), (left, 4.5)]);
        match self {
            Self::Play => fill(&[(-3.5, -5.0), (5.0, 0.0), (-3.5, 5.0)]),
            Self::Pause => [-4.0, 1.0].into_iter().for_each(|left| bar(left, left + 3.0)),
            Self::Stop => bar(-4.5, 4.5),
            Self::Record => drop(painter.circle_filled(center, 5.0 * unit, color)),
            Self::Restart => {
                let turn = |step: u8| (f32::from(step) * 0.33 - 2.4).sin_cos();
                line(&(0..=16).map(turn).map(|(y, x)| (4.6 * x, 4.6 * y)).collect::<Vec<_>>());
                fill(&[(-5.6, -5.8), (-1.2, -1.4), (-5.6, -1.4)]);
            }
            Self::StepBack => {
                bar(-4.5, -2.7);
                fill(&[(4.5, -4.5), (4.5, 4.5), (-2.5, 0.0)]);
            }
            Self::StepForward => {
                bar(2.7, 4.5);
                fill(&[(-4.5, -4.5), (2.5, 0.0), (-4.5, 4.5)]);
            }
            Self::Previous => line(&[(2.0, -4.5), (-2.5, 0.0), (2.0, 4.5)]),
            Self::Next => line(&[(-2.0, -4.5), (2.5, 0.0), (-2.0, 4.5)]),
            Self::Plus => {
                line(&[(-4.5, 0.0), (4.5, 0.0)]);
                line(&[(0.0, -4.5), (0.0, 4.5)]);
            }
            Self::Minus => line(&[(-4.5, 0.0), (4.5, 0.0)]),
            Self::Close => [-4.0, 4.0].into_iter().for_each(|x| line(&[(x, -4.0), (-x, 4.0)])),
            Self::Check => line(&[(-5.0, 0.5), (-1.5, 4.0), (5.0, -4.0)]),
            Self::Warning => {
                line(&[(0.0, 5.0), (-5.8, 5.0), (0.0, -5.2), (5.8, 5.0), (0.0, 5.0)]);
                line(&[(0.0, -1.6), (0.0, 1.4)]);
                line(&[(0.0, 2.2), (0.0, 3.4)]);
            }
            Self::Folder => {
                line(&[
                    (0.0, -2.5),
                    (5.5, -2.5),
                    (5.5, 4.5),
                    (-5.5, 4.5),
                    (-5.5, -4.5),
                    (-2.0, -4.5),
                    (0.0, -2.5),
                ]);
            }
            Self::Save => {
                line(&[(0.0, -5.5), (0.0, 1.5)]);
                line(&[(-3.0, -1.2), (0.0, 1.8), (3.0, -1.2)]);
                line(&[(-5.0, 2.0), (-5.0, 5.0), (5.0, 5.0), (5.0, 2.0)]);
            }
            Self::Flag => {
                line(&[(-3.5, -5.5), (-3.5, 5.5)]);
                fill(&[(-3.5, -5.5), (5.0, -2.5), (-3.5, 0.5)]);
            }
            Self::Keyboard => {
                line(&[(0.0, -4.0), (6.0, -4.0), (6.0, 4.0), (-6.0, 4.0), (-6.0, -4.0), (0.0, -4.0)]);
                line(&[(-3.0, 1.4), (3.0, 1.4)]);
                [-3.6, -0.7, 2.2].into_iter().for_each(|x| line(&[(x, -1.2), (x + 1.4, -1.2)]));
            }
            Self::Pulse => {
                line(&[(-6.0, 3.5), (-2.2, 3.5), (-2.2, -3.5), (2.2, -3.5), (2.2, 3.5), (6.0, 3.5)])
            }
        }
    }
}
