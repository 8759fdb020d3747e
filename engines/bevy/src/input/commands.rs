//! Between a person's input and the character that it is on.

use bevy::prelude::*;

use super::PlayerInput;
use crate::characters::Trail;
use crate::schedule::InTurn;
use crate::{CharacterCommand, CharacterState, CharacterStepped, MovementState, NetOwner, SurefootSystems};

pub(crate) fn command_characters(app: &mut App) {
    command_with::<CharacterState>(app, |input| input.command());
    app.add_systems(FixedUpdate, follow_character.before(SurefootSystems::Input))
        .add_systems(RunFixedMainLoop, follow_character.before(SurefootSystems::Client))
        .add_systems(PostUpdate, (follow_character, follow_platforms).chain().before(SurefootSystems::Cameras));
}

/// The netcode takes the commands of a character that has an owner, through the game's own input system.
type Unowned<S> = (With<S>, Without<NetOwner>);

pub(crate) fn command_with<S: MovementState>(app: &mut App, sample: fn(&mut PlayerInput) -> S::Command) {
    let command = move |mut players: Query<(&mut PlayerInput, &mut CharacterCommand<S::Command>), Unowned<S>>| {
        for (mut input, mut command) in &mut players {
            command.0 = sample(&mut input);
        }
    };
    app.in_turn(FixedUpdate, SurefootSystems::Input, command);
}

fn follow_character(mut players: Query<(&mut PlayerInput, &mut Trail<CharacterState>)>) {
    for (mut input, mut trail) in &mut players {
        if let Some(look) = trail.turned.take() {
            input.look = look;
        }
    }
}

fn follow_platforms(mut steps: MessageReader<CharacterStepped>, mut inputs: Query<&mut PlayerInput>) {
    for step in steps.read() {
        if let Ok(mut input) = inputs.get_mut(step.entity) {
            input.follow(&step.events);
        }
    }
}
