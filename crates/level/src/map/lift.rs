//! Sends a `func_plat` down and up for ever, since a path cannot wait for a rider.

use glam::{DVec3, Vec3};
use surefoot_collide::Path;

use super::document::Entity;
use super::to_level;
use crate::draft::Draft;
use crate::error::Fault;

/// What Quake takes where a map says nothing: units a second, and the units of a lift that stay above the floor.
const USUAL_SPEED: f64 = 150.0;
const LIP: f64 = 8.0;
/// In seconds.
const WAIT: f32 = 2.0;
const QUICKEST_TRIP: f64 = 0.1;
const SLOWEST_TRIP: f64 = 3600.0;

/// The lift is the draft's solids from `first` on. It is drawn at the top of its travel.
pub(super) fn set_going(entity: &Entity, draft: &mut Draft, first: usize) -> Result<(), Fault> {
    let metres = |units: f64| draft.to_metres(to_level(DVec3::Z * units)).map(|point| f64::from(point.y));
    let given = |key| Ok::<_, Fault>(entity.numbers(key)?.map(|[number]| number).filter(|&number| number > 0.0));
    let corners = draft.solids[first..].iter().flat_map(|(_, solid)| solid.triangles().flatten());
    let Some((min, max)) = corners.map(|corner| (corner, corner)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
        return Ok(());
    };
    let travel = given("height")?.map_or(Ok(f64::from(max.y - min.y) - metres(LIP)?), metres)?;
    let speed = metres(given("speed")?.unwrap_or(USUAL_SPEED))?;
    if travel > 0.0 {
        let seconds = (travel / speed).clamp(QUICKEST_TRIP, SLOWEST_TRIP) as f32;
        let (down, still) = (Vec3::new(0.0, -travel as f32, 0.0), Vec3::ZERO);
        let trip = Path::default().wait(WAIT).to(seconds, down, still).wait(WAIT).to(seconds, still, still);
        let trip = trip.eased().looped();
        draft.solids[first..].iter_mut().for_each(|(_, solid)| *solid = solid.clone().on_path(trip.clone()));
    }
    Ok(())
}
