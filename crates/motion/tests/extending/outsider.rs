//! The shipped modes' own source, compiled outside their crate: anything private in them fails to build.

#[path = "../../src/modes"]
#[allow(unused_imports, reason = "the macro that checks their settings is left empty here")]
mod copies {
    macro_rules! checked_settings {
        () => {};
    }
    use checked_settings;

    pub(super) mod ladder;
    pub(super) mod noclip;
    pub(super) mod slide;
    pub(super) mod swim;
}

pub(crate) mod settings {
    macro_rules! settings {
        ($(#[$meta:meta])* pub struct $name:ident { $($(#[$doc:meta])+ $field:ident: $type:ty = $default:expr $(, $range:expr)?;)+ }) => {
            pub(crate) struct $name { $($field: $type,)+ }

            impl $name {
                pub(crate) fn usual() -> Self {
                    Self { $($field: $default,)+ }
                }
            }
        };
    }
    pub(crate) use settings;
}

#[test]
fn a_game_could_have_written_the_shipped_modes() {
    let mut rulebook = surefoot_motion::Rulebook::default();
    rulebook.add_mode("ladder", copies::ladder::Ladder::usual()).unwrap();
    rulebook.add_mode("noclip", copies::noclip::Noclip::usual()).unwrap();
    rulebook.add_mode("slide", copies::slide::CrouchSlide::usual()).unwrap();
    rulebook.add_mode("swim", copies::swim::Swim::usual()).unwrap();
}
