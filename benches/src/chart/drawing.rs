//! Lays out the bars. Lengths are pixels.

use svg::node::element::{Rectangle, Style, Text, Title};
use svg::{Document, Node};

const WIDTH: f64 = 820.0;
const MARGIN: f64 = 22.0;
const BARS_LEFT: f64 = 320.0;
const LONGEST_BAR: f64 = 320.0;
const ROW: f64 = 19.0;
const BAR_HEIGHT: f64 = 13.0;
const GAP: f64 = 8.0;

/// The chart has a background of its own, so it stays legible where the page's theme is not the browser's.
const STYLE: &str = "
text { font-family: -apple-system, Segoe UI, Helvetica, Arial, sans-serif; font-size: 13px; fill: #1f2328 }
.card { fill: #ffffff; stroke: #d1d9e0 }
.title { font-size: 16px; font-weight: 600 }
.note { font-size: 12px; fill: #59636e }
text.ours, .workload { font-weight: 600 }
rect.ours { fill: #0969da }
rect.peer { fill: #afb8c1 }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc }
  .card { fill: #0d1117; stroke: #3d444d }
  .note { fill: #9198a1 }
  rect.ours { fill: #4493f8 }
  rect.peer { fill: #59636e }
}";

pub struct Panel {
    pub title: &'static str,
    pub subject: &'static str,
    pub groups: Vec<Group>,
}

pub struct Group {
    pub name: String,
    pub size: String,
    /// Ours is the first.
    pub bars: Vec<Bar>,
}

pub struct Bar {
    pub name: &'static str,
    pub ns: f64,
}

struct Page {
    nodes: Vec<Box<dyn Node>>,
    baseline: f64,
}

pub fn draw(panels: &[Panel]) -> Document {
    let mut page = Page { nodes: Vec::new(), baseline: 0.0 };
    for Panel { title, subject, groups } in panels {
        page.baseline += 2.0 * ROW;
        page.add(page.text(format!("{title}: the time for {subject}"), MARGIN, "title"));
        groups.iter().for_each(|group| page.add_group(group));
    }
    page.baseline += ROW + GAP;
    let note = "Shorter is better. Medians of interleaved runs on one thread. Each workload has a scale of its own.";
    page.add(page.text(note, MARGIN, "note"));

    let height = page.baseline + MARGIN;
    let card = rectangle([0.5, 0.5], [WIDTH - 1.0, height - 1.0], "card").set("rx", GAP);
    let document = Document::new().set("viewBox", (0.0, 0.0, WIDTH, height)).set("width", WIDTH).set("height", height);
    let document = document.add(Title::new("Surefoot's speed beside its peers")).add(Style::new(STYLE)).add(card);
    page.nodes.into_iter().fold(document, Document::add)
}

impl Page {
    fn add_group(&mut self, Group { name, size, bars }: &Group) {
        self.baseline += GAP;
        let slowest = bars.iter().map(|bar| bar.ns).fold(0.0, f64::max);
        for (row, bar) in bars.iter().enumerate() {
            self.baseline += ROW;
            if let Some(&(label, class)) = [(name, "workload"), (size, "note")].get(row) {
                self.add(self.text(label, MARGIN, class));
            }
            let (class, figures) = match row {
                0 => ("ours", duration(bar.ns)),
                _ => ("peer", format!("{}, {}× as long", duration(bar.ns), rounded(bar.ns / bars[0].ns, 2))),
            };
            let length = (LONGEST_BAR * bar.ns / slowest).round().max(1.0);
            self.add(self.text(bar.name, BARS_LEFT - GAP, class).set("text-anchor", "end"));
            self.add(rectangle([BARS_LEFT, self.baseline + 2.0 - BAR_HEIGHT], [length, BAR_HEIGHT], class));
            self.add(self.text(figures, BARS_LEFT + length + GAP, class));
        }
    }

    fn add(&mut self, node: impl Node) {
        self.nodes.push(Box::new(node));
    }

    fn text(&self, words: impl Into<String>, x: f64, class: &str) -> Text {
        Text::new(words).set("x", x).set("y", self.baseline).set("class", class)
    }
}

fn rectangle([x, y]: [f64; 2], [width, height]: [f64; 2], class: &str) -> Rectangle {
    Rectangle::new().set("x", x).set("y", y).set("width", width).set("height", height).set("class", class)
}

fn duration(ns: f64) -> String {
    let (size, unit) =
        [(1e9, "s"), (1e6, "ms"), (1e3, "µs")].into_iter().find(|unit| ns >= unit.0).unwrap_or((1.0, "ns"));
    format!("{} {unit}", rounded(ns / size, 3))
}

/// With as many decimals as it takes to show this many digits.
fn rounded(value: f64, digits: i32) -> String {
    format!("{value:.*}", (digits - 1 - value.log10().floor() as i32).max(0) as usize)
}
