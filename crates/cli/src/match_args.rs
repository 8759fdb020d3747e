//! The flags that say which match is played, for the commands of a dedicated server.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use surefoot_games::command_line::{COURSE, Choice, MapArgs, open_platformer_level, open_shooter_level, wrong_usage};
use surefoot_games::{AnyGame, Place, Recipe, Tuning};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "The match")]
pub(crate) struct MatchArgs {
    /// The game to play [default: the one that the level is for]
    #[arg(long, value_enum)]
    game: Option<Choice>,
    /// An .obj, .gltf, .glb or .map file for the shooter, or a .tmx or .ldtk file for the platformer [default: course]
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    /// Multiplies the lengths of a 3D level; in 2D, the size of the players
    #[arg(long)]
    scale: Option<f64>,
    #[command(flatten)]
    map: MapArgs,
    /// A folder of movement settings, as the playground saves them
    #[arg(long, value_name = "FOLDER")]
    settings: Option<PathBuf>,
}

impl MatchArgs {
    /// A match that anyone with its level can join.
    pub(crate) fn open(&self) -> Result<(Recipe, AnyGame)> {
        let level = self.level.as_deref().unwrap_or(Path::new(COURSE));
        let game = self.game.unwrap_or(Choice::of(level));
        if game != Choice::Platformer {
            self.map.refuse_any()?;
        }
        let place = match game {
            Choice::Shooter => Place::Shooter(open_shooter_level(level, self.scale)?),
            Choice::Platformer => {
                let (level, scale) = open_platformer_level(level, self.scale, &self.map)?;
                Place::Platformer(level, scale)
            }
            Choice::Blobs if level == Path::new(COURSE) && self.scale.is_none() => Place::Blobs,
            Choice::Blobs => return Err(wrong_usage("--level and --scale are not for --game blobs")),
        };
        let recipe = Recipe { is_for_people: true, ..recipe_of(place, level, Tuning::load(self.settings.as_deref())?) };
        let game = recipe.make().with_context(|| level.display().to_string())?;
        Ok((recipe, game))
    }
}

/// Its name leaves the level's folder out, since a recording is passed around.
pub(crate) fn recipe_of(place: Place, level: &Path, tuning: Tuning) -> Recipe {
    let name = if matches!(place, Place::Blobs) {
        "an arena".into()
    } else {
        level.file_name().unwrap_or_default().to_string_lossy()
    };
    Recipe { name: name.into_owned(), place, tuning, is_for_people: false }
}
