//! Catches the mistakes that show in a type's name. Building the schema catches those behind other names.

use syn::{Error, GenericArgument, Path, PathArguments, Result, Type};

use crate::options::Options;

const QUANTISERS: [&str; 5] = ["position", "velocity", "angle", "range", "rotation"];

pub(crate) fn check(field_type: &Type, options: &Options) -> Result<()> {
    let (inner, in_array) = innermost(field_type, false);
    if let Some(advice) = replacement(inner) {
        return Err(Error::new_spanned(inner, format!("{advice}, or convert it with `#[wire(as = Proxy)]`")));
    }
    let Type::Path(path) = inner else { return Ok(()) };
    let name = last_name(&path.path);
    for option in &options.names {
        if let Some(purpose) = misuse(&option.to_string(), &name, in_array) {
            return Err(Error::new(option.span(), format!("`{option}` is for {purpose}, and this is `{name}`")));
        }
    }
    let Some(bits) = options.bits.as_ref().filter(|_| options.find(&QUANTISERS).is_none()) else { return Ok(()) };
    let problem = match (name.as_str(), integer_bits(&name)) {
        ("f32" | "Vec2" | "Vec3", _) => "`bits` on floats needs `range = MIN..=MAX`, `angle` or `velocity`".to_owned(),
        ("Quat", _) => "`bits` on a quaternion needs `rotation`".to_owned(),
        ("bool", _) if bits.base10_parse::<u32>()? > 1 => "`bool` has only 1 bit".to_owned(),
        (_, Some(width)) if bits.base10_parse::<u32>()? > width => format!("`{name}` has only {width} bits"),
        _ => return Ok(()),
    };
    Err(Error::new(bits.span(), problem))
}

/// The type that options reach through arrays and `Option`, and whether it is in an array.
fn innermost(outer: &Type, in_array: bool) -> (&Type, bool) {
    match outer {
        Type::Array(array) => innermost(&array.elem, true),
        Type::Group(group) => innermost(&group.elem, in_array),
        Type::Paren(paren) => innermost(&paren.elem, in_array),
        Type::Path(path) if last_name(&path.path) == "Option" => {
            first_argument(&path.path).map_or((outer, in_array), |inner| innermost(inner, in_array))
        }
        _ => (outer, in_array),
    }
}

/// Why a type cannot travel, and what can.
fn replacement(field_type: &Type) -> Option<String> {
    let name = match field_type {
        Type::Reference(_) => return Some("a reference cannot be sent: own the value (`Text<N>` for a string)".into()),
        Type::Path(path) if may_be_standard(&path.path) => last_name(&path.path),
        _ => return None,
    };
    let advice = match name.as_str() {
        "String" => "has no largest size: use `Text<N>`, which holds up to N bytes",
        "Vec" | "VecDeque" | "HashMap" | "HashSet" | "BTreeMap" | "BTreeSet" => {
            "has no largest size: use an array such as `[Option<T>; N]`"
        }
        "usize" => "differs between machines: use `u32` or `u64`",
        "isize" => "differs between machines: use `i32` or `i64`",
        "u128" | "i128" => "is wider than 64 bits: use `[u64; 2]`",
        "f64" => "cannot be sent: use `f32`",
        "char" => "cannot be sent: use `u32` or `Text<4>`",
        _ => return None,
    };
    Some(format!("`{name}` {advice}"))
}

/// What `option` is meant for, if that is not the type called `name`.
fn misuse(option: &str, name: &str, in_array: bool) -> Option<&'static str> {
    let (is_vector, integer_bits) = (matches!(name, "Vec2" | "Vec3"), integer_bits(name));
    let (is_float, has_no_number) = (is_vector || name == "f32", matches!(name, "bool" | "Text"));
    if !(is_float || has_no_number || integer_bits.is_some() || name == "Quat") {
        return None;
    }
    let is_float_array = name == "f32" && in_array;
    let (fits, purpose) = match option {
        "position" => (is_vector || is_float_array, "vectors (one float takes `range = MIN..=MAX`)"),
        "velocity" | "angle" | "range" => (is_float, "floats and vectors"),
        "rotation" => (name == "Quat" || is_float_array, "`Quat` and `[f32; 4]`"),
        "varint" => (integer_bits.is_some(), "integers"),
        "bits" => (name != "Text", "numbers"),
        "deadband" => (!has_no_number, "numbers"),
        "interpolate" => (!has_no_number && integer_bits != Some(64), "numbers up to 32 bits"),
        _ => return None,
    };
    (!fits).then_some(purpose)
}

fn integer_bits(name: &str) -> Option<u32> {
    name.strip_prefix(['u', 'i'])?.parse().ok().filter(|bits| [8, 16, 32, 64].contains(bits))
}

/// A path such as `game::Vec` names a type that may well be `Wire`.
fn may_be_standard(path: &Path) -> bool {
    path.segments.len() == 1 || ["std", "core", "alloc"].iter().any(|root| path.segments[0].ident == root)
}

fn last_name(path: &Path) -> String {
    path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

fn first_argument(path: &Path) -> Option<&Type> {
    let PathArguments::AngleBracketed(arguments) = &path.segments.last()?.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(argument) => Some(argument),
        _ => None,
    }
}
