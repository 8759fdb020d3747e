//! A walled field with crates, six times as wide as the radius of interest.

/// In metres.
const SIDE: f32 = 1200.0;
/// Of the spawns, each of which has a crate.
const ROWS: u16 = 24;
/// Counter-clockwise from outside, by the corners' bits.
const FACES: [[i32; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

pub(super) fn to_obj() -> String {
    let mut obj = block("floor", [0.0, -0.5, 0.0], [SIDE, 1.0, SIDE]);
    for side in [-SIDE / 2.0, SIDE / 2.0] {
        obj += &block("wall", [side, 5.0, 0.0], [1.0, 10.0, SIDE]);
        obj += &block("wall", [0.0, 5.0, side], [SIDE, 10.0, 1.0]);
    }
    // Out of order, so that any number of players is spread over all of it.
    for place in (0..ROWS * ROWS).map(|number| (u32::from(number) * 101 % u32::from(ROWS * ROWS)) as u16) {
        let [x, z] = [place % ROWS, place / ROWS].map(|row| ((f32::from(row) + 0.5) / f32::from(ROWS) - 0.5) * SIDE);
        obj += &block(&format!("Spawn.{place}"), [x, 0.5, z], [0.5, 1.0, 0.5]);
        obj += &block("crate", [x + 8.0, 0.0, z + 5.0], [4.0, 0.6 + f32::from(place % 5), 4.0]);
    }
    obj
}

fn block(name: &str, centre: [f32; 3], size: [f32; 3]) -> String {
    let corner = |bits: usize| {
        let [x, y, z] =
            [0, 1, 2].map(|axis| centre[axis] + size[axis] * if bits >> axis & 1 == 1 { 0.5 } else { -0.5 });
        format!("v {x} {y} {z}\n")
    };
    let faces = FACES.map(|face| face.map(|corner| corner - 8)).map(|[a, b, c, d]| format!("f {a} {b} {c} {d}\n"));
    format!("o {name}\n{}{}", (0..8).map(corner).collect::<String>(), faces.concat())
}
