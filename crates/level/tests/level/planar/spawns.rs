use super::*;

#[track_caller]
fn assert_standing_room(level: &Level2d) {
    let character = Body2d::rectangle([12.0, 24.0]).unwrap();
    assert!(!level.spawns().is_empty());
    for feet in level.spawns().iter().map(|spawn| spawn.feet) {
        let centre = feet - Vec2::Y * 12.1;
        assert!(!level.world().overlaps(&character, centre, Layers::ALL), "{feet} is blocked");
        assert!(level.world().sweep(&character, centre, [0.0, 2.0], Layers::ALL).is_some(), "{feet} is in the air");
    }
}

#[test]
fn a_map_without_spawns_gets_some_inside_it_where_there_is_room() {
    let rows = ["1,1,1,1,1,1", "1,0,0,1,1,1", "1,0,0,0,0,1", "1,1,1,1,1,1"].join(",");
    let cave = format!(r#"<layer name="solid" width="6" height="4"><data encoding="csv">{rows}</data></layer>"#);
    let level = tmx(&cave).unwrap();
    assert_standing_room(&level);
    assert!(level.spawns().iter().all(|spawn| spawn.feet.y == 48.0 && spawn.feet.x < 48.0), "{:?}", level.spawns());
}

#[test]
fn bare_lines_and_slopes_get_spawns_and_a_wall_gets_none() {
    let line = |points| tmx(&object_layer("solid", &format!(r#"<object><polyline points="{points}"/></object>"#)));
    assert_eq!(line("0,0 2000,0").unwrap().spawns().len(), 32);
    assert_standing_room(&line("200,0 0,100").unwrap());
    assert!(line("0,0 1,200").unwrap().spawns().is_empty());
}

#[test]
fn the_course_has_room_at_every_spawn() {
    assert_standing_room(&Level2d::course());
}
