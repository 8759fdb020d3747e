use quote::quote;

/// The compile error for `item`, if there is one.
fn error_of(item: &str) -> Option<String> {
    crate::expand::derive(&syn::parse_str(item).unwrap(), &quote!(wire)).err().map(|error| error.to_string())
}

fn field_error(options: &str, field_type: &str) -> Option<String> {
    error_of(&format!("struct S {{ #[wire({options})] field: {field_type} }}"))
}

fn assert_refused(cases: &[(&str, &str, &str)]) {
    for (options, field_type, advice) in cases {
        let error = field_error(options, field_type).unwrap_or_default();
        assert!(error.contains(advice), "`{options}` on `{field_type}` gave {error:?}");
    }
}

#[test]
fn a_misspelled_option_is_shown_how_to_be_written() {
    assert_refused(&[
        ("smooth", "f32", "unknown option `smooth`: use `bits = N`, `varint`, `position`"),
        ("angle = 12", "f32", "`angle` takes no value"),
        ("bits", "u8", "write a number: `bits = 12`"),
        ("range = 0.0..1.0", "f32", "write both ends, with `..=`"),
        ("deadband", "f32", "write a number above 0: `deadband = 0.05`"),
        ("deadband = -1.0", "f32", "write a number above 0"),
        ("max_rate = 0", "f32", "write a number above 0: `max_rate = 5`"),
        ("max_rate = \"5\"", "f32", "write a number above 0"),
        ("as = \"u8\"", "Colour", "write a type, without quotes"),
    ]);
}

#[test]
fn options_that_conflict_are_both_named() {
    assert_refused(&[
        ("angle, angle", "f32", "`angle` is given twice"),
        ("angle, rotation", "T", "cannot have both `angle` and `rotation`"),
        ("varint, velocity", "T", "cannot have both `varint` and `velocity`"),
        ("others_only, owner_only", "T", "cannot have both `others_only` and `owner_only`"),
        ("owner_only, deadband = 1", "T", "cannot have both `owner_only` and `deadband`"),
        ("max_rate = 1, owner_only", "T", "cannot have both `max_rate` and `owner_only`"),
        ("position, bits = 9", "Vec3", "follow from the `Space`"),
        ("rotation, bits = 29", "Quat", "`bits` must be 2 to 24 here"),
        ("bits = 65", "u64", "`bits` must be 1 to 64 here"),
    ]);
}

#[test]
fn an_option_on_the_wrong_type_says_what_it_is_for() {
    assert_refused(&[
        ("angle", "Option<[u8; 2]>", "`angle` is for floats and vectors, and this is `u8`"),
        ("position", "f32", "one float takes `range = MIN..=MAX`"),
        ("rotation", "glam::Vec3", "`rotation` is for `Quat` and `[f32; 4]`"),
        ("varint", "f32", "`varint` is for integers"),
        ("varint, as = f32", "Metres", "`varint` is for integers, and this is `f32`"),
        ("interpolate", "u64", "numbers up to 32 bits"),
        ("deadband = 1", "bool", "`deadband` is for numbers"),
        ("bits = 4", "Text<8>", "`bits` is for numbers"),
        ("bits = 33", "u32", "`u32` has only 32 bits"),
        ("bits = 2", "bool", "`bool` has only 1 bit"),
        ("bits = 8", "Vec2", "`bits` on floats needs"),
        ("bits = 8", "Quat", "needs `rotation`"),
    ]);
}

#[test]
fn a_type_that_cannot_travel_is_told_what_can() {
    assert_refused(&[
        ("", "String", "use `Text<N>`, which holds up to N bytes, or convert it with `#[wire(as = Proxy)]`"),
        ("", "&'static str", "`Text<N>`"),
        ("", "Option<usize>", "use `u32` or `u64`"),
        ("", "[f64; 3]", "use `f32`"),
        ("", "std::vec::Vec<u8>", "use an array"),
        ("as = char", "Letter", "use `u32` or `Text<4>`"),
    ]);
}

#[test]
fn sound_declarations_are_accepted() {
    let cases = [
        ("bits = 40, varint", "i64"),
        ("rotation, interpolate, deadband = 2", "Option<[f32; 4]>"),
        ("position, deadband = 0.05, max_rate = RATE", "[f32; 3]"),
        ("others_only, max_rate = 1", "Text<8>"),
        ("as = Name<8>, owner_only", "String"),
        ("", "game::Vec<u8>"),
        ("", "()"),
        ("", "(u8, Vec2)"),
    ];
    for (options, field_type) in cases {
        assert_eq!(field_error(options, field_type), None);
    }
}

#[test]
fn only_fields_of_structs_and_enums_take_options() {
    for item in ["#[wire(owner_only)] struct S(u8);", "enum E { #[wire(owner_only)] A }"] {
        assert_eq!(error_of(item).unwrap(), "`#[wire(...)]` belongs on a field");
    }
    for item in ["enum E {}", "union U { a: u8 }"] {
        assert_eq!(error_of(item).unwrap(), "`Wire` needs a struct, or an enum with a variant");
    }
}
