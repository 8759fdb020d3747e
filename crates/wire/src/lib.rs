//! Bit streams, quantisers and field schemas for Surefoot.
