use surefoot_motion::{Buttons, Controller};

use crate::rig::*;

const CROUCH: Buttons = Buttons::CROUCH;

fn height(rig: &Rig) -> f32 {
    rig.motor.body(&rig.state).unwrap().height()
}

#[test]
fn on_the_ground_a_crouch_takes_its_time_and_keeps_the_feet_planted() {
    let mut rig = Rig::new([floor()]);
    let path = rig.run(7, hold(CROUCH));
    assert!(rests(&path) && rig.state.crouch() < 1.0);
    rig.run(1, hold(CROUCH));
    assert!((height(&rig) - 0.9).abs() < 1e-6);
    assert!(rests(&rig.run(8, hold(NONE))) && (height(&rig) - 1.8).abs() < 1e-6);
}

#[test]
fn nobody_stands_up_in_a_duct_even_by_jumping() {
    let mut rig = Rig::new([floor(), block([1.0, 6.0], [1.2, 3.0], [-5.0, 5.0])]);
    rig.run(60, go(0.0, CROUCH));
    for buttons in [NONE, Buttons::JUMP] {
        assert!(rig.run(30, hold(buttons)).iter().all(|state| state.crouch() == 1.0));
    }
    rig.run(120, go(0.0, NONE));
    assert!(rig.state.position.x > 6.0 && rig.state.crouch() == 0.0);
}

#[test]
fn a_crouch_jump_reaches_a_ledge_that_a_jump_does_not() {
    for (buttons, reaches) in [(NONE, false), (CROUCH, true)] {
        let mut rig = Rig::new([floor(), block([4.0, 90.0], [0.0, 1.9], [-5.0, 5.0])]);
        [(20, NONE), (1, Buttons::JUMP), (60, buttons)]
            .into_iter()
            .for_each(|(ticks, held)| drop(rig.run(ticks, go(0.0, held))));
        assert_eq!(rig.state.position.y > 1.9, reaches);
    }
}

#[test]
fn in_the_air_the_head_stays_where_it_is() {
    let falling = || Rig::new([floor()]).from([0.0, 9.0, 0.0], [0.0; 3]);
    let (mut plain, mut tucking) = (falling(), falling());
    for buttons in [CROUCH, NONE, CROUCH, NONE] {
        let heads = [(&mut plain, NONE), (&mut tucking, buttons)]
            .map(|(rig, held)| rig.run(3, hold(held))[2].position.y + height(rig));
        assert!((heads[0] - heads[1]).abs() < 1e-5);
    }
}
