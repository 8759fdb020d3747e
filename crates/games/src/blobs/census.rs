/// What has happened in a match, as its server counted it. Masses are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Census {
    /// By players.
    pub pellets_eaten: u64,
    /// Of other players.
    pub pieces_eaten: u64,
    /// Of those that were ejected.
    pub lumps_eaten: u64,
    /// How often a player lost its last piece, and started again.
    pub deaths: u64,
    /// Of pieces in two.
    pub splits: u64,
    /// Of two pieces into one.
    pub merges: u64,
    /// The lumps that were thrown out.
    pub ejections: u64,
    /// How often a client had not claimed its meals in time.
    pub forced_meals: u64,
    /// The mass of new players and of pellets that were eaten.
    pub mass_in: f64,
    /// The mass that decayed, that ejecting burnt, that did not fit, that dried up in lumps, and that left with clients.
    pub mass_out: f64,
}
