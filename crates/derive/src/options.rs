//! Reads and checks the `#[wire(...)]` options of one field.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote_spanned};
use syn::meta::ParseNestedMeta;
use syn::{Error, Expr, Ident, LitInt, RangeLimits, Result, Type};

const KNOWN: &str = "`bits = N`, `position`, `velocity`, `angle`, `range = MIN..=MAX`, `interpolate` or `owner_only`";

#[derive(Default)]
struct Options {
    names: Vec<Ident>,
    bits: Option<LitInt>,
    /// Whichever of `position`, `velocity`, `angle` and `range` was given.
    quantiser: Option<Ident>,
    calls: TokenStream,
}

/// The calls on `Field` that the field's options stand for, such as `.angle().bits(12)`.
pub(crate) fn builder_calls(field: &syn::Field) -> Result<TokenStream> {
    let mut options = Options::default();
    for attribute in field.attrs.iter().filter(|attribute| attribute.path().is_ident("wire")) {
        attribute.parse_nested_meta(|meta| options.add(&meta))?;
    }
    options.check_combination()?;
    options.check_type(&field.ty)?;
    Ok(options.calls)
}

impl Options {
    fn add(&mut self, meta: &ParseNestedMeta<'_>) -> Result<()> {
        let name = meta.path.require_ident()?.clone();
        if self.names.contains(&name) {
            return Err(meta.error(format!("`{name}` is given twice")));
        }
        let mut argument = TokenStream::new();
        match name.to_string().as_str() {
            "owner_only" | "interpolate" => {}
            "position" | "velocity" | "angle" => self.set_quantiser(&name)?,
            "range" => {
                self.set_quantiser(&name)?;
                argument = inclusive_range(meta)?;
            }
            "bits" => {
                let bits = meta.value().and_then(|value| value.parse::<LitInt>());
                argument =
                    self.bits.insert(bits.map_err(|_| meta.error("write a number: `bits = 12`"))?).to_token_stream();
            }
            _ => return Err(meta.error(format!("unknown option `{name}`: use {KNOWN}"))),
        }
        self.calls.extend(quote_spanned!(name.span()=> .#name(#argument)));
        self.names.push(name);
        Ok(())
    }

    fn set_quantiser(&mut self, name: &Ident) -> Result<()> {
        match self.quantiser.replace(name.clone()) {
            Some(earlier) => Err(Error::new(name.span(), format!("a field cannot be both `{earlier}` and `{name}`"))),
            None => Ok(()),
        }
    }

    fn check_combination(&self) -> Result<()> {
        let Some(bits) = &self.bits else { return Ok(()) };
        let allowed = match self.quantiser.as_ref().map(Ident::to_string).as_deref() {
            Some("position") => return Err(Error::new(bits.span(), "the bits of a position follow from the `Space`")),
            Some("angle") => 2..=24,
            Some(_) => 2..=32,
            None => 1..=32,
        };
        if allowed.contains(&bits.base10_parse::<u32>()?) {
            return Ok(());
        }
        Err(Error::new(bits.span(), format!("`bits` must be {} to {} here", allowed.start(), allowed.end())))
    }

    /// Catches the mistakes that show in a type's name. Building the schema catches those behind other names.
    fn check_type(&self, field_type: &Type) -> Result<()> {
        let Type::Path(path) = field_type else { return Ok(()) };
        let Some(name) = path.path.segments.last().map(|segment| segment.ident.to_string()) else { return Ok(()) };
        let integer_bits = match name.as_str() {
            "bool" => Some(1),
            "u8" | "i8" | "u16" | "i16" | "u32" | "i32" | "u64" | "i64" => name[1..].parse::<u32>().ok(),
            _ => None,
        };
        let (span, problem) = match (&self.quantiser, &self.bits, integer_bits) {
            (Some(option), _, Some(_)) => (option.span(), format!("`{option}` is for floats, and this is `{name}`")),
            (Some(option), ..) if option == "position" && name == "f32" => {
                (option.span(), "`position` is for vectors: use `range = MIN..=MAX` for one float".to_owned())
            }
            (None, Some(bits), Some(64)) => (bits.span(), format!("`{name}` is sent whole: use a 32-bit type")),
            (None, Some(bits), Some(width)) if bits.base10_parse::<u32>()? > width => {
                (bits.span(), format!("`{name}` has only {width} bits"))
            }
            (None, Some(bits), None) if matches!(name.as_str(), "f32" | "Vec2" | "Vec3") => {
                (bits.span(), "`bits` on floats needs `range = MIN..=MAX`, `angle` or `velocity`".to_owned())
            }
            _ => return Ok(()),
        };
        Err(Error::new(span, problem))
    }
}

fn inclusive_range(meta: &ParseNestedMeta<'_>) -> Result<TokenStream> {
    match meta.value().and_then(|value| value.parse()) {
        Ok(Expr::Range(range)) if range.start.is_some() && matches!(range.limits, RangeLimits::Closed(_)) => {
            Ok(range.to_token_stream())
        }
        _ => Err(meta.error("write both ends, with `..=`: `range = 0.0..=2.0`")),
    }
}
