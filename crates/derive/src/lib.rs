//! The derive macro for Surefoot's schemas.
