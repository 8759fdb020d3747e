//! The derive macro for Surefoot's schemas. Use it through `surefoot::wire` or `surefoot_wire`.

mod expand;
mod options;
#[cfg(test)]
mod tests;
mod types;

use proc_macro::TokenStream;
use proc_macro_crate::{FoundCrate, crate_name};
use quote::{format_ident, quote};

/// Gives a struct or an enum a schema, by implementing `Wire`.
///
/// The owner of a value gets it exactly, but for `others_only` fields. These options say what everyone else gets:
///
/// | `#[wire(...)]` | On | Others get |
/// |---|---|---|
/// | none | anything | The exact value |
/// | `owner_only` | anything | Nothing: they read zero, `false`, `None` or the first variant |
/// | `others_only` | anything | The value, while the owner reads zero |
/// | `bits = 6` | integers | That many bits, up to 64, signed if the type is |
/// | `varint` | integers | The same value, with each change in as few bits as hold it |
/// | `position` | `Vec2`, `Vec3` | The position within the match's `Space`: 19 bits an axis by default |
/// | `velocity` | floats, vectors | Up to the `Space`'s top speed, in 12 bits an axis or `bits` |
/// | `angle` | floats | Degrees round the circle, in 12 bits or `bits` |
/// | `rotation` | `Quat`, `[f32; 4]` | A unit quaternion, in 2 bits and three parts of 9 bits or `bits` |
/// | `range = 0.0..=2.0` | floats, vectors | A value in the range, in 12 bits or `bits` |
/// | `interpolate` | numbers up to 32 bits | A blend between snapshots; angles and rotations go the short way |
/// | `deadband = 0.05` | numbers | No change smaller than this, until the value rests for 0.5 s |
/// | `max_rate = 5` | anything | At most this many changes a second |
/// | `as = Proxy` | any `Clone` type | A `Wire` type with `From` both ways, to which the other options apply |
///
/// Options pass through newtypes, arrays, `Option` and nested structs to the fields inside. An enum takes one word
/// for its variant, and the words of every variant's fields. `deadband` and `max_rate` hold or pass the whole of the
/// field that they are on.
#[proc_macro_derive(Wire, attributes(wire))]
pub fn derive_wire(input: TokenStream) -> TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    expand::derive(&input, &wire_path()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// How the crate that is being compiled reaches `surefoot-wire`.
fn wire_path() -> proc_macro2::TokenStream {
    let routes = [
        ("surefoot-wire", quote!()),
        ("surefoot", quote!(::wire)),
        ("surefoot-net", quote!(::wire)),
        ("bevy_surefoot", quote!(::surefoot::wire)),
    ];
    for (package, module) in routes {
        if let Ok(FoundCrate::Name(name)) = crate_name(package) {
            let name = format_ident!("{name}");
            return quote!(::#name #module);
        }
    }
    quote!(::surefoot_wire)
}
