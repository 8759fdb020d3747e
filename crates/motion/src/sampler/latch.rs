use crate::Buttons;

/// More would replay a spin of the wheel long after it stopped.
const MAX_WAITING: u8 = 2;

/// Keeps presses that fall between ticks, so that each shows as an edge in the commands.
#[derive(Clone, Debug, Default)]
pub(super) struct Latch {
    held: Buttons,
    sent: Buttons,
    waiting: [u8; 8],
}

impl Latch {
    pub(super) fn set(&mut self, held: Buttons) {
        for (button, waiting) in each_button().zip(&mut self.waiting) {
            *waiting = MAX_WAITING.min(*waiting + u8::from((held - self.held).contains(button)));
        }
        self.held = held;
    }

    pub(super) fn take(&mut self) -> Buttons {
        let mut buttons = Buttons::NONE;
        for (button, waiting) in each_button().zip(&mut self.waiting) {
            // A second press needs a tick of release before it, or it would be no edge.
            let is_down = if *waiting > 0 { !self.sent.contains(button) } else { self.held.contains(button) };
            *waiting = waiting.saturating_sub(is_down.into());
            buttons |= button.when(is_down);
        }
        self.sent = buttons;
        buttons
    }
}

fn each_button() -> impl Iterator<Item = Buttons> {
    (0..8).map(|bit| Buttons::from_bits(1 << bit))
}
