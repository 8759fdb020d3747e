//! A connect token, as it comes from a login service.

#![no_main]

use surefoot_transport::Token;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(token) = Token::from_bytes(bytes) {
        assert!(Token::from_bytes(&token.to_bytes()).is_ok());
    }
});
