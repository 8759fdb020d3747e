//! A widget for each setting, chosen by its description.

use bevy_egui::egui::{DragValue, Slider, SliderClamping, Ui};
use serde_json::Value;
use surefoot::motion::Setting;

/// Edits a value in its JSON form. `usual` is where the middle of a slider's travel is near.
pub(super) fn edit(ui: &mut Ui, setting: &Setting, value: &mut Value, usual: &Value) {
    match (value.as_f64(), &setting.range) {
        (Some(mut number), Some(range)) => {
            let [least, most] = [range.start(), range.end()].map(|end| end.to_string().parse().unwrap_or(0.0));
            let is_whole = !setting.default.is_f64();
            // The ranges are far wider than anyone plays with. A typed number may leave the slider's.
            let usual = usual.as_f64().unwrap_or(0.0);
            let reach = if usual == 0.0 { f64::sqrt(most) } else { 4.0 * usual.abs() };
            let slider = Slider::new(&mut number, f64::max(least, -reach)..=f64::min(most, reach));
            let slider = if is_whole { slider.integer() } else { slider };
            if ui.add(slider.clamping(SliderClamping::Never)).changed() {
                *value = if is_whole { (number as i64).into() } else { number.into() };
            }
        }
        _ => _ = ui.horizontal(|ui| edit_plainly(ui, value)),
    }
}

/// A word is only shown: presets and files change it.
fn edit_plainly(ui: &mut Ui, value: &mut Value) {
    match value {
        Value::Bool(is_on) => _ = ui.checkbox(is_on, ""),
        Value::Number(number) => {
            let (mut edited, is_whole) = (number.as_f64().unwrap_or(0.0), !number.is_f64());
            let drag = DragValue::new(&mut edited).speed(0.1);
            if ui.add(if is_whole { drag.fixed_decimals(0) } else { drag }).changed() {
                *value = if is_whole { (edited.round() as u64).into() } else { edited.into() };
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| edit_plainly(ui, item)),
        Value::Object(fields) => fields.values_mut().for_each(|field| edit_plainly(ui, field)),
        Value::String(word) => _ = ui.weak(word.as_str()),
        Value::Null => {}
    }
}
