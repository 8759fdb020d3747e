//! The derive macro for Surefoot's schemas. Use it through `surefoot::wire` or `surefoot_wire`.

mod expand;
mod options;

use proc_macro::TokenStream;
use proc_macro_crate::{FoundCrate, crate_name};
use quote::{format_ident, quote};

/// Gives a struct or an enum a schema, by implementing `Wire`.
///
/// The owner of a value always gets all of it exactly. These options say what everyone else gets:
///
/// | `#[wire(...)]` | On | Others get |
/// |---|---|---|
/// | none | anything | The exact value |
/// | `owner_only` | anything | Nothing: they read zero, `false`, `None` or the first variant |
/// | `bits = 6` | integers | That many bits, signed if the type is |
/// | `position` | `Vec2`, `Vec3` | The position within the match's `Space`: 19 bits an axis by default |
/// | `velocity` | floats, vectors | Up to the `Space`'s top speed, in 12 bits an axis or `bits` |
/// | `angle` | floats | Degrees round the circle, in 12 bits or `bits` |
/// | `range = 0.0..=2.0` | floats, vectors | A value in the range, in 12 bits or `bits` |
/// | `interpolate` | numbers | A blend between snapshots; angles go the short way |
///
/// Options pass through newtypes, arrays, `Option` and nested structs to the fields inside. An enum takes one word
/// for its variant, and the words of every variant's fields.
#[proc_macro_derive(Wire, attributes(wire))]
pub fn derive_wire(input: TokenStream) -> TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    expand::derive(&input, &wire_path()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// How the crate that is being compiled reaches `surefoot-wire`.
fn wire_path() -> proc_macro2::TokenStream {
    let routes = [("surefoot-wire", quote!()), ("surefoot", quote!(::wire)), ("surefoot-net", quote!(::wire))];
    for (package, module) in routes {
        if let Ok(FoundCrate::Name(name)) = crate_name(package) {
            let name = format_ident!("{name}");
            return quote!(::#name #module);
        }
    }
    quote!(::surefoot_wire)
}
