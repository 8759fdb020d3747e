use glam::Vec3;
use surefoot_motion::{Character, Look, LookSettings};

fn turned(motion: [f32; 2], tune: impl FnOnce(&mut LookSettings)) -> [f32; 2] {
    let (mut look, mut settings) = (Look::new(10.0, 0.0), LookSettings::default());
    settings.sensitivity = 0.5;
    tune(&mut settings);
    look.turn(motion, &settings);
    [look.yaw(), look.pitch()]
}

#[test]
fn settings_scale_the_motion_and_never_the_angle() {
    assert_eq!(turned([8.0, 4.0], |_| ()), [6.0, -2.0]);
    assert_eq!(turned([8.0, 4.0], |s| s.zoom = 2.0), [8.0, -1.0]);
    assert_eq!(turned([8.0, 4.0], |s| s.invert_y = true), [6.0, 2.0]);
    assert_eq!(turned([8.0, 4.0], |s| s.invert_x = true), [14.0, -2.0]);
    assert_eq!(turned([0.0, 0.0], |s| s.sensitivity = 9.0), [10.0, 0.0]);
}

#[test]
fn yaw_wraps_and_pitch_clamps() {
    assert_eq!(turned([-72_400.0, -9000.0], |_| ()), [-150.0, 89.0]);
    assert_eq!(turned([0.0, 9000.0], |s| s.min_pitch = -60.0), [10.0, -60.0]);
    assert_eq!(turned([f32::NAN, 1.0], |_| ()), [10.0, 0.0]);
}

#[test]
fn directions_and_rotations_agree() {
    let look = Look::new(90.0, 30.0);
    assert_eq!([look.forward_flat(), look.right()], [Vec3::NEG_X, Vec3::NEG_Z]);
    assert!(look.forward().abs_diff_eq(Vec3::new(-0.866_025_4, 0.5, 0.0), 1e-6));
    assert!((look.rotation() * Vec3::NEG_Z).abs_diff_eq(look.forward(), 1e-6));
    assert_eq!(look.body_rotation() * Vec3::NEG_Z, look.forward_flat());
    assert!(Look::along(look.forward() * 3.0).forward().abs_diff_eq(look.forward(), 1e-6));
}

#[test]
fn a_body_can_be_turned_apart_from_its_look_and_given_back() {
    let mut character = Character::at([0.0; 3]);
    character.look = Look::new(30.0, 0.0);
    character.set_facing(Some(450.0));
    assert_eq!((character.facing(), character.look.yaw()), (90.0, 30.0));
    character.set_facing(None);
    assert_eq!(character.facing(), 30.0);
}
