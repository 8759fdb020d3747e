//! The library's types as reflection sees them. The library itself depends on no engine.

#![allow(unsafe_code, reason = "Bevy's `reflect_remote` casts between a type and its transparent wrapper")]

use bevy::prelude::*;
use bevy::reflect::reflect_remote;
use serde::{Deserialize, Serialize};
use surefoot::{arena, collide, motion};

/// A field that is left out keeps its default when a value is built by reflection.
macro_rules! mirrors {
    ($($module:ident::$name:ident { $($fields:tt)* })*) => {$(
        mirrors!(@sort $module $name [] $($fields)*);
    )*};
    (@sort $module:ident $name:ident [$($done:tt)*] #[$remote:meta] $field:ident: $type:ty; $($rest:tt)*) => {
        mirrors!(@sort $module $name [$($done)* #[$remote] pub $field: $type,] $($rest)*);
    };
    (@sort $module:ident $name:ident [$($done:tt)*] $($field:ident)+: $type:ty; $($rest:tt)*) => {
        mirrors!(@sort $module $name [$($done)* $(pub $field: $type,)+] $($rest)*);
    };
    (@sort $module:ident $name:ident [$($done:tt)*]) => {
        #[reflect_remote($module::$name)]
        #[derive(Clone, Debug, Default)]
        #[reflect(Default, Clone)]
        pub(crate) struct $name { $($done)* }
    };
}

/// These are not exhaustive, so they are edited and saved whole.
macro_rules! opaque {
    ($($module:ident::$name:ident),*) => {$(
        #[reflect_remote($module::$name)]
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub(crate) struct $name;
    )*};
}

#[reflect_remote(surefoot::net::ClientId)]
#[derive(Clone, Debug)]
pub(crate) struct ClientId(pub u64);

opaque!(motion::ShapeKind, motion::BodyShape2d, motion::MotionMode, motion::Buttons, arena::Feel, collide::Layers);

mirrors! {
    motion::Character {
        position velocity: Vec3;
        frozen: bool;
    }
    motion::Character2d {
        position velocity: Vec2;
        faces_left frozen disabled: bool;
    }
    motion::FirstPersonSettings {
        run_speed crouch_scale walk_scale sprint_scale acceleration friction stop_speed air_acceleration
        max_air_wish_speed air_friction gravity jump_height coyote_time jump_buffer hop_speed_scale top_speed radius
        height crouch_height crouch_time step_height slope_limit skin_width launch_scale: f32;
        auto_hop keep_platform_velocity blocked_by_characters: bool;
        #[reflect(remote = Layers)] layers: collide::Layers;
    }
    motion::ThirdPersonSettings {
        walk_speed sprint_speed crouch_speed acceleration braking air_control turn_speed jump_height coyote_time
        jump_buffer gravity top_speed radius height crouch_height crouch_time step_height slope_limit skin_width
        launch_scale: f32;
        strafe_lock keep_platform_velocity blocked_by_characters: bool;
        air_jumps: u8;
        #[reflect(remote = Layers)] layers: collide::Layers;
    }
    motion::KinematicSettings {
        radius height slope_limit step_height skin_width gravity top_speed launch_speed: f32;
        size: [f32; 3];
        points: Vec<[f32; 3]>;
        offset: Option<[f32; 3]>;
        keep_platform_velocity blocked_by_characters: bool;
        #[reflect(remote = Layers)] layers: collide::Layers;
        #[reflect(remote = ShapeKind)] shape: motion::ShapeKind;
    }
    motion::Kinematic2dSettings {
        up: [f32; 2];
        max_slope_angle ground_snap_distance step_height skin_width: f32;
        max_slides max_recoveries: u8;
        blocked_by_characters: bool;
        #[reflect(remote = Layers)] layers: collide::Layers;
        #[reflect(remote = BodyShape2d)] shape: motion::BodyShape2d;
        #[reflect(remote = MotionMode)] motion_mode: motion::MotionMode;
    }
    motion::PlatformerSettings {
        up: [f32; 2];
        max_slope_angle ground_snap_distance step_height skin_width run_speed acceleration braking air_control gravity
        max_fall_speed jump_height jump_cut coyote_time jump_buffer wall_slide_speed wall_jump_speed wall_jump_time:
        f32;
        max_slides max_recoveries: u8;
        #[reflect(remote = Layers)] layers: collide::Layers;
        keep_platform_velocity blocked_by_characters: bool;
        #[reflect(remote = BodyShape2d)] shape: motion::BodyShape2d;
    }
    arena::ArenaSettings {
        speed acceleration braking turn_speed pointer_dead_zone pointer_full_zone skin_width start_mass max_mass
        radius_scale radius_exponent speed_exponent speed_floor eat_ratio eat_reach decay_rate decay_above split_mass
        split_speed launch_drag merge_time push_speed eject_mass eject_cost ejected_mass eject_speed width height
        centre_x centre_y cell_size pellet_mass view_width view_height zoom_radius min_zoom max_zoom interest_margin
        follow_rate zoom_rate: f32;
        faces_pointer feels_mass: bool;
        max_pieces refills_per_tick: u16;
        pellets pellet_seed: u32;
        #[reflect(remote = Feel)] feel: arena::Feel;
        #[reflect(remote = Buttons)] split_buttons: motion::Buttons;
        #[reflect(remote = Buttons)] eject_buttons: motion::Buttons;
    }
}

#[cfg(feature = "camera")]
mirrors! {
    motion::ViewSettings {
        eye_depth field_of_view speed_widening widest_speed widening_time stair_time dip_per_speed max_dip dip_time:
        f32;
    }
    motion::OrbitSettings {
        arm_length aim_length margin shoulder pivot_height min_pitch max_pitch follow_rate arm_rate field_of_view:
        f32;
        #[reflect(remote = Layers)] layers: collide::Layers;
    }
}
