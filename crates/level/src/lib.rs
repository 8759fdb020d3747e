//! Level files to Surefoot collision worlds.
