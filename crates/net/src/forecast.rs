//! What a protocol will cost a client, worked out without a match.

use std::fmt;
use std::time::Duration;

use surefoot_wire::{BitWriter, Layout, Value};

use crate::limits::CATCH_UP_EVERY;
use crate::protocol::Rules;
use crate::rows::ZEROS;
use crate::{Error, Kind, Protocol};

/// The usual bits of a snapshot datagram's header and padding, of a record's head, and of an input packet's frame.
const HEADER_BITS: f64 = 75.0;
const RECORD_HEAD_BITS: f64 = 2.0;
const FIRST_RECORD_HEAD_BITS: f64 = 22.0;
const INPUT_HEAD_BITS: f64 = 49.0;
/// The ticks by which inputs arrive early on a steady link.
const USUAL_MARGIN: u64 = 2;

/// The bytes a second that one client costs, before a transport's overhead. It prints as a table.
///
/// Each part takes `samples`: the values of consecutive ticks of typical play. With fewer than two, it assumes the
/// worst: that every field changes as far as it can.
///
/// ```
/// # use std::time::Duration;
/// # use surefoot_net::{Forecast, Protocol, Settings};
/// let mut protocol = Protocol::<u8>::new(Settings::default())?;
/// let scores = protocol.add_kind::<u16>("score")?;
/// let counting: Vec<u16> = (0..600).collect();
///
/// let mut forecast = Forecast::new(&protocol, Duration::from_millis(100), &[]);
/// forecast.own(scores, 1, &counting)?.see(scores, 99, &counting)?;
/// assert!(forecast.fits());
/// println!("{forecast}");
/// # Ok::<(), surefoot_net::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Forecast {
    rules: Rules,
    /// Ticks from the newest snapshot that the server knows to have arrived, to the one that it builds.
    baseline_age: usize,
    up: f64,
    /// Bits in a snapshot.
    own: f64,
    others: f64,
}

impl Forecast {
    /// The cost of a client with this round trip that sends such inputs, and has no entities yet.
    pub fn new<I: Value>(protocol: &Protocol<I>, round_trip: Duration, samples: &[I]) -> Self {
        let (settings, input) = (protocol.settings(), &protocol.input);
        let trip = (settings.to_ticks(round_trip).ceil() as u64).min(settings.lead_ticks());
        let rows: Vec<Vec<u32>> = samples
            .iter()
            .map(|sample| {
                let mut codes = input.neutral.clone();
                input.encode(sample, &mut codes);
                codes
            })
            .collect();
        let newest = mean_bits(input.layout(), rows.iter().skip(1).map(|row| (&input.neutral, row)));
        let older = mean_bits(input.layout(), rows.iter().skip(1).zip(&rows)) + 1.0;
        // An input is repeated until a snapshot acknowledges it, or it would come too late.
        let unacknowledged = trip as f64 + (settings.snapshot_ticks() - 1) as f64 / 2.0 - 1.0;
        let [usual, most] = [settings.repeat_ticks(), settings.wait_ticks()]
            .map(|ticks| unacknowledged.clamp(0.0, (ticks + USUAL_MARGIN) as f64));
        let repeats = usual + (most - usual) / CATCH_UP_EVERY as f64;
        Self {
            rules: protocol.rules.clone(),
            baseline_age: (trip + 1).next_multiple_of(settings.snapshot_ticks()) as usize,
            up: (INPUT_HEAD_BITS + newest + older * repeats) / 8.0 * f64::from(settings.tick_rate),
            own: 0.0,
            others: 0.0,
        }
    }

    /// Adds `count` entities that the client owns.
    pub fn own<T: Value>(&mut self, kind: Kind<T>, count: usize, samples: &[T]) -> Result<&mut Self, Error> {
        self.own += count as f64 * (FIRST_RECORD_HEAD_BITS + self.row_bits(kind, true, samples)?);
        Ok(self)
    }

    /// Adds `count` other entities within its interest that keep changing. Those at rest cost nothing.
    pub fn see<T: Value>(&mut self, kind: Kind<T>, count: usize, samples: &[T]) -> Result<&mut Self, Error> {
        self.others += count as f64 * (RECORD_HEAD_BITS + self.row_bits(kind, false, samples)?);
        Ok(self)
    }

    /// From the client: its inputs and acknowledgements.
    pub fn bytes_up(&self) -> f64 {
        self.up
    }

    /// To the client, if every change is sent in every snapshot.
    pub fn bytes_down(&self) -> f64 {
        self.per_second(self.headers() + self.own + self.others)
    }

    /// Whether that is within [`Settings::budget`](crate::Settings::budget).
    pub fn fits(&self) -> bool {
        self.bytes_down() <= self.rules.settings.budget.into()
    }

    /// How often each of the other entities is updated on average, within the budget and the bound on waiting.
    pub fn updates_per_second(&self) -> f64 {
        let settings = &self.rules.settings;
        let spare = f64::from(settings.budget) - self.per_second(HEADER_BITS + self.own);
        let wanted = self.per_second(self.headers() - HEADER_BITS + self.others);
        let share = if self.fits() || self.others == 0.0 { 1.0 } else { spare / wanted };
        share.clamp(1.0 / f64::from(settings.wait_frames()), 1.0) * settings.snapshot_rate()
    }

    fn headers(&self) -> f64 {
        let room = self.rules.settings.max_datagram as f64 * 8.0 - HEADER_BITS;
        HEADER_BITS * (((self.own + self.others) / room).floor() + 1.0)
    }

    fn per_second(&self, bits_in_snapshot: f64) -> f64 {
        bits_in_snapshot / 8.0 * self.rules.settings.snapshot_rate()
    }

    fn row_bits<T: Value>(&self, kind: Kind<T>, for_owner: bool, samples: &[T]) -> Result<f64, Error> {
        let kind = self.rules.index_of(kind).ok_or(Error::UnknownKind)?;
        let (codec, layout) = (&self.rules.codecs[kind], self.rules.layout(kind, for_owner));
        let to_row = |sample: &T| {
            let (mut words, mut codes) = (ZEROS, ZEROS);
            sample.to_words(&mut words[..codec.schema().words()]);
            // A value out of range costs what the nearest one does.
            let _ = codec.quantise(&words[..codec.schema().words()], &mut codes[..codec.shared().columns()]);
            codec.hide_from_owner(&mut words[..codec.schema().words()]);
            (if for_owner { words } else { codes })[..layout.columns()].to_vec()
        };
        let rows: Vec<Vec<u32>> = samples.iter().map(to_row).collect();
        let age = self.baseline_age.min(rows.len().saturating_sub(1)).max(1);
        Ok(mean_bits(layout, rows.iter().zip(rows.iter().skip(age))))
    }
}

/// Of each pair's second row against its first; the most possible if there is no pair.
fn mean_bits<'a>(layout: &Layout, pairs: impl Iterator<Item = (&'a Vec<u32>, &'a Vec<u32>)>) -> f64 {
    let mut bytes = Vec::new();
    let mut out = BitWriter::new(&mut bytes);
    match pairs.map(|(baseline, row)| layout.write(baseline, row, &mut out)).count() {
        0 => layout.max_bits() as f64,
        count => out.bits_written() as f64 / count as f64,
    }
}

impl fmt::Display for Forecast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = [
            ("up", self.up),
            ("down", self.bytes_down()),
            ("  headers", self.per_second(self.headers())),
            ("  own state", self.per_second(self.own)),
            ("  others", self.per_second(self.others)),
            ("budget", self.rules.settings.budget.into()),
        ];
        rows.iter().try_for_each(|(label, bytes)| writeln!(f, "{label:<12}{bytes:>10.0} bytes a second"))?;
        let (verdict, rate) = (if self.fits() { "It fits" } else { "It does not fit" }, self.updates_per_second());
        write!(f, "\n{verdict}: others are updated {rate:.1} times a second.")
    }
}
