//! The order of a server's tick and of a client's frame.

use bevy::prelude::*;

use super::{
    ClientReport, NetClient, NetClock, NetEntities, NetInput, NetRole, NetServer, ServerReport, client, roster, server,
    session, transforms,
};
use crate::SurefootSystems::{self, Input, ServerReceive, ServerSend};
use crate::schedule::{Aside, InTurn, Phase, SchedulePlugin, add_once};

/// Where the systems of messages, players and solids go.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum NetPhase {
    Opened,
    Admit,
    Closing,
    Received,
    Predicted,
}

pub(super) fn add_systems<I: NetInput>(app: &mut App) {
    add_once(app, SchedulePlugin)
        .init_resource::<NetRole>()
        .init_resource::<NetClock>()
        .init_resource::<NetEntities>()
        .init_resource::<server::HostInput<I>>()
        .add_message::<ServerReport>()
        .add_message::<ClientReport>()
        .add_observer(roster::note_teleport::<I>);
    session::add_systems::<I>(app);
    add_server::<I>(app);
    add_client::<I>(app);

    let is_host = || resource_equals(NetRole::ListenServer);
    app.add_observer(transforms::note_teleport)
        .in_turn(FixedFirst, Aside::ShowTicks, transforms::note_start.run_if(is_host()))
        .add_systems(FixedLast, transforms::note_end.run_if(is_host()))
        .in_turn(PostUpdate, SurefootSystems::Displace, transforms::displace.run_if(is_host()));
}

/// A failure can end the match between any two systems, so each has the condition for itself.
fn add_server<I: NetInput>(app: &mut App) {
    use NetPhase::{Admit, Closing, Opened};
    let (is_server, push, sync) = (resource_exists::<NetServer<I>>, roster::push::<I>, transforms::sync);
    // What observers did for those who left must reach the server before it despawns their entities.
    let opening = (server::receive::<I>, push, server::open_tick::<I>).chain().distributive_run_if(is_server);
    let stepping = (server::step_host::<I>, push, server::step_clients::<I>, push, sync).chain();
    let closing =
        (sync, push.before(Closing), server::close_tick::<I>.after(Closing)).chain().distributive_run_if(is_server);
    app.configure_sets(FixedPreUpdate, Opened.in_set(ServerReceive).run_if(is_server))
        .configure_sets(FixedUpdate, Admit.in_set(Phase::Admit))
        .configure_sets(FixedPostUpdate, Closing.in_set(ServerSend).run_if(is_server))
        .add_systems(FixedPreUpdate, opening.before(Opened).in_set(ServerReceive))
        .in_turn(FixedUpdate, Input, server::sample_host_input::<I>)
        .add_systems(FixedUpdate, (sync, roster::admit::<I>).chain().distributive_run_if(is_server).in_set(Admit))
        .add_systems(FixedUpdate, stepping.distributive_run_if(is_server).in_set(Phase::Served))
        .add_systems(FixedPostUpdate, closing.in_set(ServerSend));
}

fn add_client<I: NetInput>(app: &mut App) {
    use NetPhase::{Predicted, Received};
    let is_client = resource_exists::<NetClient<I>>;
    let frame = (
        client::receive::<I>.before(Received),
        client::predict::<I>.after(Received).before(Predicted),
        transforms::sync.after(Predicted),
        client::measure_characters::<I>.after(Predicted),
    );
    app.configure_sets(
        RunFixedMainLoop,
        (Received.run_if(is_client), Predicted.run_if(is_client)).in_set(SurefootSystems::Client),
    )
    .add_systems(RunFixedMainLoop, frame.distributive_run_if(is_client).in_set(SurefootSystems::Client));
}
