extends "match.gd"
## The manual's scripts compile, and its names exist.


func _page(title: String) -> String:
	return FileAccess.get_file_as_string(OS.get_environment("SUREFOOT_DOCS").path_join(title))


func _found(pattern: String, text: String) -> Array:
	var matches := RegEx.create_from_string(pattern).search_all(text)
	return matches.map(func(found: RegExMatch) -> String: return found.get_string(1))


func _scripts(title: String) -> Array:
	return _found("(?s)```gdscript\n(.*?)```", _page(title)).map(script)


func test_the_scripted_mode_and_controller_move() -> void:
	var scripts := _scripts("godot.md")
	var world: SurefootWorld3D = with(floored_3d(), {"rulebook": SurefootRulebook.new()})
	world.rulebook.modes[&"dash"] = scripts[2].new()
	var players := [walker(world), walker(world, scripts[3].new())]
	players[0].set_command(Vector2.ZERO, 0, 0, Surefoot.ABILITY)
	players[1].set_command(Vector2(0, 1), 0, 0)
	run(world, 60)
	check(players[0].position.z < -3.5 and players[1].position.z < -2.5)


func test_the_ship_is_predicted() -> void:
	var scripts := _scripts("godot-multiplayer.md")
	var level := func(net: SurefootNet) -> void:
		net.input.add_vector2("push").within(-1, 1).bits(6)
		net.input.add_bool("fire").once()
		net.add_prefab(&"ship", pack(scripts[1].new()))
		net.sample_input = func() -> Dictionary: return {"push": Vector2.RIGHT}
	serve(level)
	server.client_joined.connect(func(id: int) -> void: server.spawn(&"ship", id, {}))
	var client := join(level)
	await frames(240)
	check(corrections(client) == [0, 0, 0] and own(client).position.x > 100)


func test_the_shot_is_rewound() -> void:
	var shooter: GDScript = _scripts("godot-multiplayer.md")[3]
	var level := func(net: SurefootNet) -> void:
		net.add_prefab(&"player", pack(shooter.new(), [SurefootFirstPerson.new()]))
		net.input.add_seen("seen")
		net.sample_input = func() -> Dictionary: return {"seen": net.get_seen()}
	serve(level)
	spawn_players(Vector3.ZERO)
	var client := join(level)
	await frames(120)
	own(client).set_command(Vector2.ZERO, 0, 0, Surefoot.FIRE)
	await frames(120)
	same(corrections(client), [0, 0, 0])


func test_every_name_is_one_of_the_add_ons() -> void:
	var names := PackedStringArray()
	for title in ClassDB.get_class_list():
		if title.begins_with("Surefoot"):
			names.append(title)
			var lists := [ClassDB.class_get_method_list, ClassDB.class_get_property_list, ClassDB.class_get_signal_list]
			for list: Callable in lists:
				names.append_array(list.call(title).map(func(member: Dictionary) -> String: return member["name"]))
	for title: String in ["godot.md", "godot-multiplayer.md", "godot-from-dot.md"]:
		for named: String in _found("`(Surefoot\\w*)", _page(title)):
			check(named in names, named)
	var ours := "\n".join(_found("(?m)^\\|[^|]*\\|(.*)", _page("godot-from-dot.md")))
	var conventions := ["player", "_drive", "_net_declare"]
	for named: String in _found("`([a-z_0-9]+)`", ours):
		check(named in names or named in conventions, named)
