extends "suite.gd"

const FILE := "user://settings_test"


func _property(object: Object, title: String) -> Dictionary:
	return object.get_property_list().filter(func(property: Dictionary) -> bool: return property["name"] == title)[0]


func test_every_default_preset_and_choice_is_accepted() -> void:
	var holders := {
		"FirstPerson": SurefootFirstPerson.new(),
		"ThirdPerson": SurefootThirdPerson.new(),
		"Kinematic3D": SurefootKinematic3D.new(),
		"Platformer": SurefootPlatformer.new(),
		"Kinematic2D": SurefootKinematic2D.new(),
		"Arena": SurefootArena.new(),
	}
	for kind: String in holders:
		var settings: Resource = ClassDB.instantiate("Surefoot%sSettings" % kind)
		add(self, holders[kind], {"settings": settings})
		if "points" in settings:
			settings.points = [Vector3.ZERO, Vector3.UP, Vector3.RIGHT, Vector3.BACK]
		for property in settings.get_property_list():
			if property["hint"] != PROPERTY_HINT_ENUM:
				continue
			for choice: String in property["hint_string"].trim_suffix(",custom").split(","):
				settings.set(property["name"], choice)
				same(holders[kind].get_problems().size(), 1)  # It has no character.
				check(settings.get(property["name"]) in [choice, "default"], choice)
			if "points" in settings:
				settings.points = [Vector3.ZERO, Vector3.UP, Vector3.RIGHT, Vector3.BACK]


func test_the_inspector_gets_ranges_flags_and_layers() -> void:
	var settings := SurefootFirstPersonSettings.new()
	same([settings.gravity, settings.step_height, settings.preset], [20.0, 0.4, "default"])
	check(_property(settings, "gravity")["hint_string"].begins_with("0,1000,"))
	same(_property(settings, "layers")["hint"], PROPERTY_HINT_LAYERS_3D_PHYSICS)
	same(_property(SurefootArenaSettings.new(), "split_buttons")["hint"], PROPERTY_HINT_FLAGS)
	same(SurefootArenaSettings.new().eject_buttons, Surefoot.USE)
	settings.gravity = 3
	same(settings.preset, "custom")
	settings.preset = "quak"
	logged("did you mean `quake`")


func test_an_edit_counts_at_once_and_a_refused_one_leaves_the_old() -> void:
	var world := floored_3d()
	var settings := SurefootFirstPersonSettings.new()
	var player := walker(world, with(SurefootFirstPerson.new(), {"settings": settings}))
	player.set_command(Vector2(0, 1), 0, 0)
	settings.run_speed = 3
	run(world, 60)
	near(player.velocity.length(), 3.0)
	for wrong: float in [-1.0, NAN]:
		settings.run_speed = wrong
		run(world, 30)
		same(errors.lines.size(), 1)
		logged("run_speed")
		warns(player.get_child(0), "run_speed")
		near(player.velocity.length(), 3.0)


func test_a_saved_resource_holds_only_its_changes_and_loads_whole() -> void:
	var changes := {"gravity": 9.81, "shape": "box", "size": Vector3(1, 2, 3), "offset": Vector3.UP, "layers": 5}
	same(ResourceSaver.save(with(SurefootKinematic3DSettings.new(), changes), FILE + ".tres"), OK)
	check(not "step_height" in FileAccess.get_file_as_string(FILE + ".tres"))
	var loaded := ResourceLoader.load(FILE + ".tres", "", ResourceLoader.CACHE_MODE_IGNORE)
	for setting: String in changes:
		same(loaded.get(setting), changes[setting])


func test_a_file_and_the_environment_go_over_a_resource() -> void:
	FileAccess.open(FILE + ".json", FileAccess.WRITE).store_string('{"preset": "quake", "gravity": 5, "run_speed": 6}')
	OS.set_environment("SUREFOOT_FPS_RUN_SPEED", "11")
	var settings: SurefootFirstPersonSettings = with(
		SurefootFirstPersonSettings.new(), {"gravity": 1, "jump_height": 3}
	)
	var quake: SurefootFirstPersonSettings = with(SurefootFirstPersonSettings.new(), {"preset": "quake"})
	same(settings.load_layers(FILE + ".json"), OK)
	same(
		[settings.gravity, settings.run_speed, settings.jump_height, settings.friction],
		[5.0, 11.0, 3.0, quake.friction]
	)
	OS.set_environment("SUREFOOT_FPS_RUN_SPEED", "-4")
	same(settings.load_layers(), FAILED)
	logged("SUREFOOT_FPS_RUN_SPEED")
	OS.unset_environment("SUREFOOT_FPS_RUN_SPEED")
	same(settings.run_speed, 11.0)


func test_a_file_reads_as_windows_saves_it_and_from_an_exported_pack() -> void:
	var text := '{\r\n  "gravity": 5\r\n}\r\n'
	var forms := {
		"plain": text.to_utf8_buffer(),
		"marked": PackedByteArray([0xef, 0xbb, 0xbf]) + text.to_utf8_buffer(),
		"wide": PackedByteArray([0xff, 0xfe]) + text.to_utf16_buffer(),
	}
	for form: String in forms:
		var paths: Array[String] = [FILE + ".json", "res://packed_%s.json" % form]
		FileAccess.open(paths[0], FileAccess.WRITE).store_buffer(forms[form])
		var packer := PCKPacker.new()
		same(
			[packer.pck_start(FILE + form + ".pck"), packer.add_file(paths[1], paths[0]), packer.flush()], [OK, OK, OK]
		)
		check(ProjectSettings.load_resource_pack(FILE + form + ".pck"))
		for path in paths:
			var settings := SurefootFirstPersonSettings.new()
			same([settings.load_layers(path), settings.gravity], [OK, 5.0])
	same(SurefootFirstPersonSettings.new().load_layers("res://missing.json"), FAILED)
	logged("res://missing.json")
