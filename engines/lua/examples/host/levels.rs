//! Where the scripts play. Both levels run along +X.

use surefoot::collide::{Path, Path2d, Shape, Shape2d, ShapeError, Solid, Solid2d, Tag};

/// Three steps lead to a deck with a gate, and then to a lift at the foot of a wall.
pub(crate) fn yard() -> Result<[(&'static str, Solid); 7], ShapeError> {
    let block = |from: f32, to: f32, top: f32| {
        Shape::cuboid([to - from, 4.0, 8.0]).map(|shape| Solid::new(shape).at([(from + to) / 2.0, top - 2.0, 0.0]))
    };
    Ok([
        ("floor", block(-10.0, 20.0, 0.0)?),
        ("first step", block(2.0, 3.0, 0.25)?),
        ("second step", block(3.0, 4.0, 0.5)?),
        ("deck", block(4.0, 8.0, 0.75)?),
        ("gate", block(5.5, 6.0, 4.0)?.as_trigger(Tag::new("gate"))),
        ("lift", block(8.0, 10.0, 0.75)?.on_path(Path::default().wait(5.0).to(2.0, [0.0, 2.0, 0.0], [0.0; 3]))),
        ("wall", block(10.0, 11.0, 4.5)?),
    ])
}

/// A step leads to a lift at the foot of a wall. Y is down.
pub(crate) fn cave() -> Result<[(&'static str, Solid2d); 4], ShapeError> {
    let block = |from: f32, to: f32, top: f32| {
        Shape2d::rectangle([to - from, 200.0]).map(|shape| Solid2d::new(shape).at([(from + to) / 2.0, top + 100.0]))
    };
    Ok([
        ("floor", block(-200.0, 400.0, 0.0)?),
        ("step", block(80.0, 200.0, -4.0)?),
        ("lift", block(200.0, 260.0, -4.0)?.on_path(Path2d::default().wait(5.0).to(2.0, [0.0, -64.0], 0.0))),
        ("wall", block(260.0, 280.0, -190.0)?),
    ])
}
