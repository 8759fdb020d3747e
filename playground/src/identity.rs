//! What a player is called and coloured. Both follow from its id, so all windows agree without a word.

use bevy::prelude::*;
use bevy_egui::egui::Color32;
use surefoot::net::ClientId;

const COLOURS: [(&str, u32); 11] = [
    ("Red", 0xf0484e),
    ("Orange", 0xff8a2b),
    ("Gold", 0xffcc33),
    ("Lime", 0x9bdc3c),
    ("Green", 0x2fc46f),
    ("Teal", 0x1fc7c1),
    ("Sky", 0x45b1ff),
    ("Blue", 0x4d74ff),
    ("Violet", 0x9a63ff),
    ("Orchid", 0xd95cf0),
    ("Pink", 0xff69a8),
];
const ANIMALS: [&str; 13] =
    ["Ibex", "Gecko", "Lynx", "Yak", "Lemur", "Puma", "Goat", "Llama", "Pika", "Hare", "Mule", "Fox", "Tahr"];

pub(crate) fn name(ClientId(id): ClientId) -> String {
    format!("{} {}", COLOURS[(id % 11) as usize].0, ANIMALS[(id % 13) as usize])
}

pub(crate) fn colour(ClientId(id): ClientId) -> Color32 {
    rgb(COLOURS[(id % 11) as usize].1)
}

pub(crate) const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub(crate) fn to_bevy(colour: Color32) -> Color {
    Srgba::from_u8_array(colour.to_srgba_unmultiplied()).into()
}
