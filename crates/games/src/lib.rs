//! Sample games built on Surefoot's public API.
