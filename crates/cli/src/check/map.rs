//! The flags about a 2D map, which a scenario must repeat.

use clap::ArgMatches;
use serde_json::Value;
use surefoot_games::command_line::MapArgs;

pub(super) struct Map {
    pub(super) flags: MapArgs,
    /// Those that were given, as the keys of a scenario's `level`.
    pub(super) options: serde_json::Map<String, Value>,
}

impl clap::FromArgMatches for Map {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let list = |key: &str| Some((key.to_owned(), matches.get_many::<String>(key)?.cloned().collect()));
        let name = |key: &str| Some((key.to_owned(), matches.get_one::<String>(key)?.as_str().into()));
        let options = [list("solid"), list("one_way"), name("spawn"), name("ldtk_level")].into_iter().flatten();
        Ok(Self { flags: MapArgs::from_arg_matches(matches)?, options: options.collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|map| *self = map)
    }
}

impl clap::Args for Map {
    fn augment_args(command: clap::Command) -> clap::Command {
        MapArgs::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        MapArgs::augment_args_for_update(command)
    }
}
