//! What the three character classes have in common.

macro_rules! character {
    (
        $(#[doc = $help:literal])+ $class:ident, $base:ident, $interface:ident, $notification:ident, $movement:ident,
        $vector:ident, $to_3d:expr, $from_3d:expr; { $($fields:tt)* } { $($methods:tt)* }
    ) => {
        $(#[doc = $help])+
        #[derive(GodotClass)]
        #[class(init, tool, base = $base)]
        pub(crate) struct $class {
            /// While set, its commands move nothing and press nothing. It still falls, slides and is pushed, but an arena's
            /// stops dead. A `SurefootKinematic2D` takes no commands, and so goes on: stop that with `disabled`.
            /// A scripted controller goes on ticking, with an empty command. In a match the server sets it.
            #[var(get, set)]
            frozen: PhantomVar<bool>,
            /// The name of the controller node that it is under. Set it to choose another child of its switch. In a
            /// match the server sets it.
            #[var(get, set)]
            controller: PhantomVar<StringName>,
            /// Whether its world steps it. If not, it moves only by `simulate` or `restore_state`. A match steps its
            /// players in any case.
            #[export]
            #[var(get, set)]
            auto_step: PhantomVar<bool>,
            $($fields)*
            puppet: std::rc::Rc<Puppet<$movement>>,
            base: Base<$base>,
        }

        // A script's `_enter_tree` would replace this class's own, but notifications reach both.
        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: $notification) {
                match what {
                    $notification::ENTER_TREE if !is_editing() => self.puppet().enter(),
                    $notification::EXIT_TREE => self.puppet.leave(),
                    $notification::CHILD_ORDER_CHANGED | $notification::EDITOR_PRE_SAVE => {
                        self.puppet.children.raise();
                        if is_editing() {
                            self.to_gd().call_deferred("update_configuration_warnings", &[]);
                        }
                    }
                    _ => {}
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                self.get_problems()
            }
        }

        impl $class {
            pub(crate) fn puppet(&self) -> std::rc::Rc<Puppet<$movement>> {
                self.puppet.node.get_or_init(|| self.to_gd().upcast());
                self.puppet.clone()
            }

            fn state(&self) -> <$movement as Movement>::State {
                self.puppet.state.get()
            }
        }

        #[godot_api]
        impl $class {
            /// It has come under another controller. It tells of that with its next tick, and on every end of a match.
            #[signal]
            fn controller_changed(controller: StringName);

            #[func]
            fn get_frozen(&self) -> bool {
                self.state().frozen
            }

            #[func]
            fn set_frozen(&self, frozen: bool) {
                if frozen != self.state().frozen && self.puppet.may_set("frozen") {
                    self.puppet.edit(|state| state.frozen = frozen);
                }
            }

            #[func]
            pub(crate) fn get_controller(&self) -> StringName {
                self.puppet().driver().map(|driver| active(&driver, &self.state()).into()).unwrap_or_default()
            }

            #[func]
            fn set_controller(&mut self, name: StringName) {
                let puppet = self.puppet();
                if !puppet.is_in_charge() && (name == self.get_controller() || !puppet.may_set("controller")) {
                    return;
                }
                // A script's `_activate` may run.
                let _reentrant = self.base_mut();
                puppet.switch(|driver, state| select(driver, state, &name.to_string()));
            }

            #[func]
            fn get_auto_step(&self) -> bool {
                self.puppet.auto_step.get()
            }

            #[func]
            fn set_auto_step(&self, auto_step: bool) {
                self.puppet.auto_step.set(auto_step);
            }

            /// How fast it is seen to move, in units a second, with platforms and without teleports. Animate by this:
            /// a client is sent the `velocity` of its own player only.
            #[func]
            fn get_drawn_velocity(&self) -> $vector {
                $from_3d(self.puppet.drawn_velocity()).across()
            }

            /// The command that its `SurefootInput` or `set_command` gives for one tick, packed for `simulate`. 0 is idle.
            /// A short press is in one sample only, so call this once in a tick, and with `auto_step` off.
            #[func(gd_self)]
            fn sample_command(this: Gd<Self>) -> i64 {
                let puppet = this.bind().puppet();
                $movement::encoding().pack(puppet.next_command())
            }

            /// The command of its last tick, packed for `simulate`. In a match only its own player's machine knows it.
            #[func]
            fn get_last_command(&self) -> i64 {
                $movement::encoding().pack(self.puppet.last_command.get())
            }

            /// Steps this character alone, with a packed command, through its world as that is at `tick`. Other characters
            /// stay where they are. With `quiet` it sends no signals, as suits a replay. It is not for a match.
            #[func(gd_self)]
            fn simulate(
                this: Gd<Self>,
                command: i64,
                tick: i64,
                #[opt(default = false)] quiet: bool,
            ) -> godot::global::Error {
                let puppet = this.bind().puppet();
                let simulate = || {
                    let tick = u32::try_from(tick).map_err(|_| format!("the tick {tick} is not from 0 to {}", u32::MAX))?;
                    puppet.simulate($movement::encoding().unpack(command)?, tick.into(), quiet)
                };
                report(simulate().map_err(|refusal| refusal.of("simulate")))
            }

            /// Every setting that its steps depend on, as text by name. Two machines that are to agree must have equal
            /// ones, and the same level.
            #[func]
            fn get_fingerprint(&self) -> VarDictionary {
                let fingerprint = self.puppet().driver().map(|driver| $movement::fingerprint(&driver)).unwrap_or_default();
                fingerprint.fields().map(|(name, value)| (name.to_variant(), value.to_variant())).collect()
            }

            /// Puts it elsewhere at once, with its velocity. Moving the node does the same, at the next tick.
            #[func(gd_self)]
            fn teleport(this: Gd<Self>, position: $vector) {
                let puppet = this.bind().puppet();
                puppet.teleport($to_3d(position.across()));
            }

            /// Whether this machine's player drives it: always, but in a match.
            #[func]
            fn is_mine(&self) -> bool {
                self.puppet.is_mine()
            }

            /// All that it carries from one tick to the next. With the same commands, it replays from there bit for bit.
            /// The bytes suit only this version of the add-on, so do not save them.
            #[func(gd_self)]
            fn capture_state(this: Gd<Self>) -> PackedByteArray {
                let puppet = this.bind().puppet();
                puppet.take_edits();
                puppet.state.get().to_word_vec().into_iter().flat_map(u32::to_le_bytes).collect()
            }

            /// Goes back to what `capture_state` gave. With `auto_step` off, that is drawn as a move and not as a jump.
            #[func(gd_self)]
            fn restore_state(this: Gd<Self>, state: PackedByteArray) -> godot::global::Error {
                let (puppet, size) = (this.bind().puppet(), 4 * <$movement as Movement>::State::WORDS);
                if state.len() != size {
                    return report(refuse(format!("a state has {size} bytes, and not {}", state.len())));
                }
                let words: Vec<_> = state.as_slice().as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)).collect();
                puppet.restore(&words);
                report(Ok(()))
            }

            /// What is wrong with the set-up, as the editor's warning shows it.
            #[func]
            fn get_problems(&self) -> PackedStringArray {
                let node: Gd<Node> = self.to_gd().upcast();
                // A scene of the character alone is put into a world later.
                let is_placed = !is_editing() || node.get_owner().is_some();
                let world = Realm::<<$movement as Movement>::Dimension>::above(&node).map(drop);
                let built = $movement::build(&mut Build::new(60, Default::default()), &node).map(drop);
                warnings([built].into_iter().chain(is_placed.then_some(world)))
            }

            $($methods)*
        }
    };
}

pub(super) use character;

/// `active` and `select`, for a character whose switch is the library's.
macro_rules! switching {
    ($movement:ident, $state:ident) => {
        fn active<'a>(driver: &'a DriverOf<$movement>, state: &$state) -> &'a str {
            driver.switch.as_ref().map_or(&driver.first, |switch| switch.active(state))
        }

        fn select(driver: &DriverOf<$movement>, state: &mut $state, name: &str) -> Outcome {
            match &driver.switch {
                Some(switch) => Ok(switch.select(state, name)?),
                None if name == driver.first => Ok(()),
                None => refuse(format!("there is no controller `{name}`, and no SurefootSwitch")),
            }
        }
    };
}

pub(super) use switching;
