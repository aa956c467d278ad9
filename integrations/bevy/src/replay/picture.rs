//! A picture of any match whose entities have transforms: a dot for each, with its heading and its name.

use bevy::prelude::*;
use netinput_formats::game::Shape;

use crate::state::WorldState;

/// With more entities than this, their names would cover the picture.
const MOST_LABELS: usize = 24;
/// Parents that are followed up from an entity.
const DEEPEST_CHILD: usize = 64;
const BACKGROUND: [f32; 4] = [0.07, 0.08, 0.1, 1.0];

/// The camera only ever widens, so that it does not jitter.
#[derive(Default)]
pub(super) struct Picture {
    /// The corners of a box around every place that an entity has been drawn at.
    bounds: Option<[Vec3; 2]>,
}

impl Picture {
    pub fn draw(&mut self, world: &World, shapes: &mut Vec<Shape>) {
        let state = WorldState::of(world);
        let placed =
            state.entities.iter().filter_map(|&(label, entity)| Some((label, place(world, entity)?)));
        let placed: Vec<_> = placed.filter(|(_, place)| place.is_finite()).collect();
        for (_, place) in &placed {
            let [least, most] = self.bounds.unwrap_or([place.translation; 2]);
            self.bounds = Some([least.min(place.translation), most.max(place.translation)]);
        }
        let Some([least, most]) = self.bounds else { return };
        let size = most - least;
        // A game on the ground is seen from above. A flat one uses `z` only for its layers.
        let is_on_ground = size.z > size.y || size.y == 0.0 && least.y != 0.0;
        let flat = |point: Vec3| if is_on_ground { vec2(point.x, -point.z) } else { point.truncate() };
        let half_height = 0.7 * flat(size).abs().max_element().max(1.0);
        let radius = half_height / 30.0;
        shapes.push(Shape::Clear { color: BACKGROUND });
        shapes.push(Shape::Camera { center: flat(least.midpoint(most)).into(), half_height });
        for (label, place) in &placed {
            let color = color_of(label.number);
            let center = flat(place.translation);
            let heading = flat(place.rotation * if is_on_ground { Vec3::NEG_Z } else { Vec3::Y });
            shapes.push(Shape::Circle { center: center.into(), radius, color, filled: true });
            shapes.push(Shape::Line {
                from: center.into(),
                to: (center + 2.0 * radius * heading).into(),
                color,
            });
            if placed.len() <= MOST_LABELS {
                let top_left = (center + radius * vec2(1.5, 1.0)).into();
                shapes.push(Shape::Text { text: label.text.clone(), top_left, height: 2.5 * radius, color });
            }
        }
    }
}

/// An entity's transform in the world. A replay runs no system that works out `GlobalTransform`.
fn place(world: &World, entity: EntityRef<'_>) -> Option<Transform> {
    let parent = |child: &Entity| world.get::<ChildOf>(*child).map(ChildOf::parent);
    let parents = std::iter::successors(parent(&entity.id()), parent).take(DEEPEST_CHILD);
    let transforms = parents.filter_map(|parent| world.get::<Transform>(parent));
    Some(transforms.fold(*entity.get::<Transform>()?, |place, parent| *parent * place))
}

/// Light colours, of which neighbours are far apart.
fn color_of(number: u64) -> [f32; 4] {
    let angle = (number % 1024) as f32 * 2.4;
    let channel = |shift: f32| 0.7 + 0.3 * (angle + shift).cos();
    [channel(0.0), channel(2.1), channel(4.2), 1.0]
}
