//! Reads the `#[wire(...)]` options of one field, and checks them against each other.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::meta::ParseNestedMeta;
use syn::{Error, Expr, ExprLit, Ident, Lit, LitInt, RangeLimits, Result, Type};

const KNOWN: &str = "`bits = N`, `varint`, `position`, `velocity`, `angle`, `rotation`, `range = MIN..=MAX`, \
    `interpolate`, `owner_only`, `others_only`, `deadband = DISTANCE`, `max_rate = PER_SECOND` or `as = Proxy`";

/// A field takes at most one of each list.
const EXCLUSIVE: [&[&str]; 4] = [
    &["position", "velocity", "angle", "rotation", "range", "varint"],
    &["owner_only", "others_only"],
    &["owner_only", "deadband"],
    &["owner_only", "max_rate"],
];

#[derive(Default)]
pub(crate) struct Options {
    pub(crate) names: Vec<Ident>,
    pub(crate) bits: Option<LitInt>,
    /// The type that travels in place of the field's own.
    pub(crate) proxy: Option<Type>,
    /// The calls on `Field` that the options stand for, such as `.angle().bits(12)`.
    pub(crate) calls: TokenStream,
}

impl Options {
    pub(crate) fn of(field: &syn::Field) -> Result<Self> {
        let mut options = Self::default();
        for attribute in field.attrs.iter().filter(|attribute| attribute.path().is_ident("wire")) {
            attribute.parse_nested_meta(|meta| options.add(&meta))?;
        }
        options.check_bits()?;
        Ok(options)
    }

    /// Whichever of `names` was given.
    pub(crate) fn find(&self, names: &[&str]) -> Option<&Ident> {
        self.names.iter().find(|given| names.iter().any(|name| *given == name))
    }

    fn add(&mut self, meta: &ParseNestedMeta<'_>) -> Result<()> {
        let name = meta.path.require_ident()?.clone();
        self.check_conflicts(&name)?;
        self.names.push(name.clone());
        let argument = match name.to_string().as_str() {
            "owner_only" | "others_only" | "interpolate" | "varint" | "position" | "velocity" | "angle"
            | "rotation" => {
                if !meta.input.is_empty() && !meta.input.peek(syn::Token![,]) {
                    return Err(meta.error(format!("`{name}` takes no value")));
                }
                TokenStream::new()
            }
            "range" => inclusive_range(meta)?,
            "deadband" => positive_float(meta, "deadband = 0.05")?,
            "max_rate" => positive_float(meta, "max_rate = 5")?,
            "bits" => self.bits.insert(value(meta, "write a number: `bits = 12`")?).to_token_stream(),
            "as" => {
                self.proxy = Some(value(meta, "write a type, without quotes: `as = Proxy`")?);
                return Ok(());
            }
            _ => return Err(meta.error(format!("unknown option `{name}`: use {KNOWN}"))),
        };
        self.calls.extend(quote_spanned!(name.span()=> .#name(#argument)));
        Ok(())
    }

    fn check_conflicts(&self, name: &Ident) -> Result<()> {
        if self.names.contains(name) {
            return Err(Error::new(name.span(), format!("`{name}` is given twice")));
        }
        let lists = EXCLUSIVE.iter().filter(|list| list.iter().any(|listed| name == listed));
        match lists.filter_map(|list| self.find(list)).next() {
            Some(earlier) => Err(Error::new(name.span(), format!("a field cannot have both `{earlier}` and `{name}`"))),
            None => Ok(()),
        }
    }

    fn check_bits(&self) -> Result<()> {
        let Some(bits) = &self.bits else { return Ok(()) };
        let allowed = match self.find(EXCLUSIVE[0]).map(Ident::to_string).as_deref() {
            Some("position") => return Err(Error::new(bits.span(), "the bits of a position follow from the `Space`")),
            Some("angle" | "rotation") => 2..=24,
            Some("velocity" | "range") => 2..=32,
            _ => 1..=64,
        };
        if allowed.contains(&bits.base10_parse::<u32>()?) {
            return Ok(());
        }
        Err(Error::new(bits.span(), format!("`bits` must be {} to {} here", allowed.start(), allowed.end())))
    }
}

fn value<T: syn::parse::Parse>(meta: &ParseNestedMeta<'_>, advice: &str) -> Result<T> {
    meta.value().and_then(|value| value.parse()).map_err(|_| meta.error(advice))
}

fn inclusive_range(meta: &ParseNestedMeta<'_>) -> Result<TokenStream> {
    let advice = "write both ends, with `..=`: `range = 0.0..=2.0`";
    match value(meta, advice)? {
        Expr::Range(range) if range.start.is_some() && matches!(range.limits, RangeLimits::Closed(_)) => {
            Ok(range.to_token_stream())
        }
        _ => Err(meta.error(advice)),
    }
}

/// A literal is checked here, and may be an integer. Building the schema checks a constant.
fn positive_float(meta: &ParseNestedMeta<'_>, example: &str) -> Result<TokenStream> {
    let advice = format!("write a number above 0: `{example}`");
    let number: f32 = match value(meta, &advice)? {
        Expr::Lit(ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse()?,
        Expr::Lit(ExprLit { lit: Lit::Float(number), .. }) => number.base10_parse()?,
        Expr::Lit(_) | Expr::Unary(_) => return Err(meta.error(advice)),
        constant => return Ok(constant.to_token_stream()),
    };
    if number.is_finite() && number > 0.0 {
        Ok(Literal::f32_suffixed(number).to_token_stream())
    } else {
        Err(meta.error(advice))
    }
}
