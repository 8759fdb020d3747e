//! Engine-independent replication, prediction and interpolation.
