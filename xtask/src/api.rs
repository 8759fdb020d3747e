//! Lists what is public, and compares that with the listings in `api`.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use regex_lite::{Captures, Regex};

use crate::{build_command, cargo, root, succeed};

const LIBRARIES: [&str; 10] = [
    "surefoot",
    "surefoot-arena",
    "surefoot-collide",
    "surefoot-dedicated",
    "surefoot-derive",
    "surefoot-level",
    "surefoot-motion",
    "surefoot-net",
    "surefoot-transport",
    "surefoot-wire",
];
/// The suites of Godot and the web read it too.
const REWRITE: &str = "SUREFOOT_REWRITE_API";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A binding's package, in place of the libraries and the command
    #[arg(value_parser = ["bevy_surefoot", "surefoot-lua"])]
    binding: Option<String>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let mut doc = cargo();
    doc.args(["doc", "--locked", "--no-deps", "--target-dir", "target"]);
    // The flag is there so that Cargo takes no page that it has already for this output.
    doc.env("RUSTDOC", root().join(".ci/rustdoc-json")).env("RUSTDOCFLAGS", "--cfg listing");
    let mut listings = Vec::new();
    if let Some(binding) = &args.binding {
        succeed(doc.args(["--profile", "engines", "--package", binding]))?;
        listings.push((binding.as_str(), items_of(binding)?));
    } else {
        succeed(doc.args(["--features", "surefoot/parallel"]))?;
        for library in LIBRARIES {
            listings.push((library, items_of(library)?));
        }
        listings.push(("command", flags_of(&build_command()?.join("surefoot"))?));
    }
    let mut are_alike = true;
    for (name, lines) in listings {
        are_alike &= compare(name, &lines)?;
    }
    ensure!(
        are_alike,
        "the API differs from its listing; if that is meant and breaks nothing, run this with {REWRITE}=1"
    );
    Ok(())
}

fn items_of(package: &str) -> Result<Vec<String>> {
    let json = root().join(format!("target/doc/{}.json", package.replace('-', "_")));
    let builder = public_api::Builder::from_rustdoc_json(&json).omit_blanket_impls(true);
    let api = builder.build().with_context(|| format!("{}: it takes the rustdoc of Rust 1.95", json.display()))?;
    // Other crates' items come with the private modules that they are in.
    let paths = Regex::new(r"\b([a-z_]+)::((?:[a-z_0-9]+::)*)([A-Z])")?;
    let own = package.replace('-', "_");
    let shorten = |path: &Captures| format!("{}{}", if path[1] == own { &path[2] } else { "" }, &path[3]);
    // An impl of a trait says what its functions are. The markers follow from private fields of other crates' types.
    let noise = Regex::new(r"^impl.*(Freeze|UnwindSafe|Unpin|StructuralPartialEq) for ")?;
    let is_trait_impl = |line: &str| line.starts_with("impl") && line.contains(" for ");
    let impls: HashSet<_> = api.items().filter(|item| is_trait_impl(&item.to_string())).map(|item| item.id()).collect();
    let lines = api.items().filter_map(|item| {
        let line = item.to_string();
        let is_implied = line.starts_with("pub fn") && item.parent_id().is_some_and(|parent| impls.contains(&parent));
        (!is_implied && !noise.is_match(&line)).then(|| paths.replace_all(&line, shorten).into_owned())
    });
    Ok(lines.collect())
}

fn flags_of(command: &Path) -> Result<Vec<String>> {
    let help = |arguments: &[&str]| -> Result<String> {
        Ok(String::from_utf8(Command::new(command).args(arguments).output()?.stdout)?)
    };
    let (overview, mut lines) = (help(&["--help"])?, Vec::new());
    let commands = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    for name in commands.map_while(|line| line.split_whitespace().next()).filter(|name| *name != "help") {
        let help = help(&[name, "--help"])?;
        let flags = help.lines().filter(|line| line.starts_with("      --") || line.starts_with("  <"));
        lines.extend(flags.filter_map(|line| Some(format!("surefoot {name} {}", line.trim().split("  ").next()?))));
    }
    Ok(lines)
}

/// Prints what is gone and what is new.
fn compare(name: &str, lines: &[String]) -> Result<bool> {
    let file = root().join(format!("api/{name}.txt"));
    ensure!(!lines.is_empty(), "{name} has nothing public");
    if env::var_os(REWRITE).is_some() {
        fs::write(&file, lines.join("\n") + "\n")?;
    }
    let listed = fs::read_to_string(&file).with_context(|| file.display().to_string())?;
    let (listed, found): (BTreeSet<_>, BTreeSet<_>) =
        (listed.lines().collect(), lines.iter().map(String::as_str).collect());
    listed.difference(&found).for_each(|line| println!("{name}: - {line}"));
    found.difference(&listed).for_each(|line| println!("{name}: + {line}"));
    Ok(listed == found)
}
