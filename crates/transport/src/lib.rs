//! Network transports for surefoot-net.
