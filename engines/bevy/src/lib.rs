//! Surefoot for Bevy.
