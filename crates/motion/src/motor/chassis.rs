use surefoot_collide::__private::Contacts;
use surefoot_collide::{Body, Layers};

use crate::mover::Rules;
use crate::settings::{check_range, require};
use crate::{Character, Drive, Events, Fingerprint, Motor, Rulebook, SettingsError};

/// What every shipped controller gives its [`Motor`](super::Motor).
#[derive(Clone, Debug)]
pub(crate) struct Chassis {
    pub(crate) rules: Rules,
    pub(crate) standing: Body,
    pub(crate) crouch_height: f32,
    pub(crate) crouch_time: f32,
    pub(crate) gravity: f32,
    pub(crate) top_speed: f32,
    pub(crate) keeps_platform_velocity: bool,
    pub(crate) tick_rate: u32,
    pub(crate) dt: f32,
    pub(crate) rulebook: Rulebook,
}

impl Chassis {
    /// Refuses sizes that cannot work together.
    pub(crate) fn checked(self) -> Result<Self, SettingsError> {
        check_range("tick_rate", self.tick_rate as f32, 10.0..=1000.0)?;
        let (Rules { step_height, skin, .. }, radius, height) =
            (&self.rules, self.standing.radius(), self.standing.height());
        require(*step_height < height, "step_height", *step_height, format_args!("less than the height, {height}"))?;
        require(*skin <= radius / 4.0, "skin_width", *skin, format_args!("at most a quarter of the radius, {radius}"))?;
        Ok(self)
    }

    pub(crate) fn crouching(self, height: f32, crouch_time: f32) -> Self {
        let crouch_height = height.clamp(2.0 * self.standing.radius(), self.standing.height());
        Self { crouch_height, crouch_time, ..self }
    }

    /// Runs a tick, in the middle of which the controller has its say.
    #[inline(always)]
    pub(crate) fn run(&self, character: &mut Character, tick: &Drive, control: impl FnOnce(&mut Motor)) -> Events {
        let (mut body, mut contacts) = (self.standing.clone(), Contacts::default());
        let mut events = Events::default();
        {
            let mut motor = Motor::new(self, character, tick, &mut body, &mut contacts, &mut events);
            motor.begin();
            control(&mut motor);
            motor.finish();
        }
        events.without_copying()
    }

    pub(crate) fn set_rulebook(&mut self, rulebook: Rulebook) {
        (self.rules.unstandable, self.rulebook) = (rulebook.unstandable(), rulebook);
    }

    #[inline(always)]
    pub(crate) fn body(&self, character: &Character) -> Body {
        let body = self.standing.clone().with_height(self.height_at(character.crouch()));
        match character.orientation.rotation() {
            Some(rotation) => body.turned(rotation),
            None => body,
        }
    }

    #[inline]
    pub(crate) fn height_at(&self, crouch: f32) -> f32 {
        self.standing.height() - (self.standing.height() - self.crouch_height) * crouch
    }

    pub(crate) fn fingerprint(&self, settings: &impl serde::Serialize) -> Fingerprint {
        self.rulebook.add_to(Fingerprint::of(settings).with("tick_rate", &self.tick_rate))
    }
}

/// The layers that block a character, from the two settings that decide it.
pub(crate) fn blocking_layers(layers: Layers, blocked_by_characters: bool) -> Layers {
    if blocked_by_characters { layers | Layers::CHARACTERS } else { layers - Layers::CHARACTERS }
}

pub(crate) fn capsule(radius: f32, height: f32) -> Result<Body, SettingsError> {
    require(height >= 2.0 * radius, "height", height, format_args!("at least twice the radius, {radius}"))?;
    Ok(Body::capsule(radius, height)?)
}

/// A checked chassis from the settings that every controller has under the same names. It neither surfs nor crouches.
macro_rules! chassis {
    ($settings:expr, $tick_rate:expr, $standing:expr, $launch_speed:expr) => {{
        let standing: surefoot_collide::Body = $standing;
        let rules = $crate::mover::Rules {
            skin: $settings.skin_width,
            step_height: $settings.step_height,
            slope: $crate::mover::Slope::of($settings.slope_limit),
            launch_speed: $launch_speed,
            surfs: false,
            layers: $crate::motor::blocking_layers($settings.layers, $settings.blocked_by_characters),
            unstandable: Vec::new(),
        };
        $crate::motor::Chassis {
            rules,
            crouch_height: standing.height(),
            standing,
            crouch_time: 0.0,
            gravity: $settings.gravity,
            top_speed: $settings.top_speed,
            keeps_platform_velocity: $settings.keep_platform_velocity,
            tick_rate: $tick_rate,
            dt: 1.0 / $tick_rate as f32,
            rulebook: $crate::Rulebook::default(),
        }
        .checked()
    }};
}
pub(crate) use chassis;
