//! What the server says of itself over HTTP.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Result;
use surefoot_games::Recipe;
use ureq::Agent;

use crate::serve::RECIPE_FILE;

const MAX_BYTES: u64 = 32 << 20;

pub(super) struct Status(pub(super) SocketAddr);

impl Status {
    pub(super) fn recipe(&self) -> Result<Recipe> {
        Ok(Recipe::unpack(&self.get(RECIPE_FILE)?)?)
    }

    /// Over all its clients, since a client cannot tell.
    pub(super) fn bytes_per_entity_update(&self) -> Option<f64> {
        let metrics = String::from_utf8(self.get("metrics").ok()?).ok()?;
        let read = |name: &str| metrics.lines().find_map(|line| line.strip_prefix(name)?.trim().parse::<f64>().ok());
        Some(read("surefoot_entity_update_bytes_total")? / read("surefoot_entity_updates_total")?.clamp(1.0, f64::MAX))
    }

    fn get(&self, name: &str) -> Result<Vec<u8>> {
        let [connecting, all] = [1, 30].map(|seconds| Some(Duration::from_secs(seconds)));
        let config =
            Agent::config_builder().timeout_connect(connecting).timeout_global(all).proxy(None).max_redirects(0);
        let mut answer = Agent::from(config.build()).get(format!("http://{}/{name}", self.0)).call()?;
        Ok(answer.body_mut().with_config().limit(MAX_BYTES).read_to_vec()?)
    }
}
