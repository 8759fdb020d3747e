//! The network panel: a bad link to try, and what the client makes of it.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Slider, Ui};
use surefoot::net::{ClientStats, Diagnosis, Verdict};

use super::graph::{SECONDS, Series, graph};
use super::{ACCENT, BAD, DOUBTFUL, GOOD, panel};
use crate::controls::Toggles;
use crate::identity::rgb;
use crate::session::{Reading, Session, Shown};

/// In seconds: between two samples, and what a rate is the mean over.
const PERIOD: f32 = 0.1;
const WINDOW: f32 = 1.0;
const SECOND: egui::Color32 = rgb(0xf08bd8);
const LINKS: [(&str, [f64; 3]); 4] = [
    ("Perfect", [0.0; 3]),
    ("Broadband", [40.0, 3.0, 0.5]),
    ("Mobile", [150.0, 25.0, 4.0]),
    ("Awful", [400.0, 60.0, 20.0]),
];

/// Readings, each with its time.
#[derive(Default)]
pub(super) struct History(VecDeque<(f32, Reading)>);

pub(super) fn draw(
    mut contexts: EguiContexts,
    (mut session, mut toggles): (ResMut<Session>, ResMut<Toggles>),
    (shown, time): (Res<Shown>, Res<Time<Real>>),
    mut history: Local<History>,
) -> Result {
    history.note(time.elapsed_secs(), &shown);
    let (context, Toggles { network, ghosts, .. }) = (contexts.ctx_mut()?, &mut *toggles);
    panel("Network", Align2::RIGHT_TOP, network).default_width(300.0).show(context, |ui| {
        choose_link(ui, &mut session.link);
        history.draw(ui);
        ui.separator();
        shown.reading.diagnosis.iter().for_each(|diagnosis| verdict(ui, diagnosis));
        ui.separator();
        ui.checkbox(ghosts, "Server ghosts and rewound hit boxes");
        ui.weak(if session.is_host {
            "Blue: where the server has a player now. Red or yellow: where it rewound one to, for a hit or a miss."
        } else {
            "Red or yellow: where the server rewound a player to, for a hit or a miss. Only a host has ghosts."
        });
    });
    Ok(())
}

fn choose_link(ui: &mut Ui, link: &mut [f64; 3]) {
    ui.horizontal(|ui| LINKS.into_iter().for_each(|(name, values)| _ = ui.selectable_value(link, values, name)));
    ui.spacing_mut().slider_width = 150.0;
    let sliders = [("round trip", " ms", 600.0), ("jitter", " ms", 150.0), ("loss", "%", 50.0)];
    for (value, (name, unit, most)) in link.iter_mut().zip(sliders) {
        ui.add(
            Slider::new(value, 0.0..=most)
                .clamping(egui::SliderClamping::Edits)
                .max_decimals(1)
                .suffix(unit)
                .text(name),
        );
    }
}

fn verdict(ui: &mut Ui, Diagnosis { verdict, finding, fix, .. }: &Diagnosis) {
    let colour = match verdict {
        Verdict::Healthy => GOOD,
        Verdict::Determinism => BAD,
        _ => DOUBTFUL,
    };
    ui.label(egui::RichText::new(format!("Verdict: {verdict}")).size(15.0).color(colour));
    ui.label(format!("{}{}. {fix}.", finding[..1].to_uppercase(), &finding[1..]));
}

impl History {
    fn note(&mut self, now: f32, shown: &Shown) {
        self.0.retain(|(then, _)| shown.picture.is_some() && now - then < SECONDS + 2.0 * WINDOW);
        if shown.picture.is_some() && self.0.back().is_none_or(|(then, _)| now - then >= PERIOD) {
            self.0.push_back((now, shown.reading.clone()));
        }
    }

    fn draw(&self, ui: &mut Ui) {
        let corrections = [
            self.rate("late input", DOUBTFUL, 1.0, |stats| stats.corrections.late_input),
            self.rate("interference", ACCENT, 1.0, |stats| stats.corrections.interference),
            self.rate("unexplained", BAD, 1.0, |stats| stats.corrections.unexplained),
        ];
        graph(ui, "Corrections a second", 4.0, &corrections);
        let down = self.rate("down", ACCENT, 1e3, |stats| stats.traffic.bytes_received);
        graph(ui, "Bandwidth, kB/s", 2.0, &[down, self.rate("up", SECOND, 1e3, |stats| stats.traffic.bytes_sent)]);
        let delays = [
            self.series("interpolation", ACCENT, |_, reading| reading.interpolation_delay.as_secs_f32() * 1e3),
            self.series("round trip", SECOND, |_, reading| reading.round_trip.as_secs_f32() * 1e3),
        ];
        graph(ui, "Delay, ms", 125.0, &delays);
    }

    fn series(&self, name: &'static str, colour: egui::Color32, value: impl Fn(f32, &Reading) -> f32) -> Series {
        let newest = self.0.back().map_or(0.0, |sample| sample.0);
        let points = self.0.iter().map(|(then, reading)| (newest - then, value(*then, reading)));
        Series { name, colour, points: points.filter(|(age, _)| *age <= SECONDS).collect() }
    }

    /// How fast a counter rises, in so many a second.
    fn rate(&self, name: &'static str, colour: egui::Color32, unit: f32, count: fn(&ClientStats) -> u64) -> Series {
        self.series(name, colour, |now, reading| {
            let (then, earlier) = &self.0[self.0.partition_point(|(then, _)| now - then >= WINDOW).saturating_sub(1)];
            count(&reading.stats).saturating_sub(count(&earlier.stats)) as f32 / (now - then).max(PERIOD) / unit
        })
    }
}
