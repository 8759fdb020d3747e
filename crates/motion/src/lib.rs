//! Character controllers that replay bit for bit.
