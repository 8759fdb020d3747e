//! The players' colours, as egui and Bevy want them.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use surefoot::net::ClientId;
use surefoot_games::names;
pub(crate) use surefoot_games::names::usual_name as name;

pub(crate) fn colour(id: ClientId) -> Color32 {
    rgb(names::colour(id))
}

/// For words on a dark ground, where the blues would be lost.
pub(crate) fn legible(colour: Color32) -> Color32 {
    colour.lerp_to_gamma(Color32::WHITE, 0.3)
}

pub(crate) const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub(crate) fn to_bevy(colour: Color32) -> Color {
    Srgba::from_u8_array(colour.to_srgba_unmultiplied()).into()
}
