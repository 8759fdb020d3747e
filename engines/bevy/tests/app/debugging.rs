use bevy::prelude::*;
use bevy_surefoot::ControllerPlugin;
use bevy_surefoot::prelude::*;
use bevy_surefoot::surefoot::motion::Command;

use crate::harness::*;
use crate::lobby::*;

#[test]
fn plugins_print_what_they_are_for() {
    assert_eq!(
        format!("{:?}", ControllerPlugin::<PlatformerController>::default()),
        "ControllerPlugin<PlatformerController>"
    );
    let settings = in_pixels();
    assert_eq!(
        format!("{:?}", NetPlugin::<Command>::new(settings)),
        format!("NetPlugin {{ settings: {settings:?}, .. }}")
    );
}

#[test]
fn the_ends_of_a_match_and_its_steps_can_be_printed() {
    #[derive(Event, Clone)]
    struct Printed(String);

    let mut lobby: Lobby = Lobby::new(1, |app| {
        let print =
            |_: &mut (NetTransform,), step: &mut NetStep<Command>| step.trigger_once(0, Printed(format!("{step:?}")));
        seat_players::<NetTransform>(app.add_plugins(NetPlugin::default().predict("puck", print))).listen::<Printed>();
    });
    let puck = lobby.play(60).player(ClientId(1));
    let Printed(step) = lobby.server.heard().pop().unwrap();
    assert!(step.ends_with(&format!("owner: {:?}, entity: Some({puck:?}), .. }}", ClientId(1))), "{step}");

    let (server, client) =
        (lobby.server.world().resource::<NetServer>(), lobby.clients[0].world().resource::<NetClient>());
    assert_eq!(format!("{server:?}"), format!("NetServer({:?})", **server));
    assert_eq!(format!("{client:?}"), format!("NetClient({:?})", **client));
}
