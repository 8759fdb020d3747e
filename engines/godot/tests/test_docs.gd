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


func test_the_vehicle_keeps_its_speed_when_chosen_and_coasts_when_frozen() -> void:
	var world := floored_3d()
	var switch := SurefootSwitch.new()
	add(switch, SurefootFirstPerson.new())
	add(switch, _scripts("godot.md")[3].new(), {"name": "Car"})
	var player := walker(world, switch)
	player.set_command(Vector2(0, 1), 90, 60)
	run(world, 60)
	player.controller = &"Car"
	run(world, 1)
	near(player.velocity, Vector3(-7.1, 0, 0))
	run(world, 60)
	near(player.velocity, Vector3(-12, 0, 0))
	player.frozen = true
	run(world, 60)
	near(player.velocity, Vector3(-6, 0, 0))
	check(player.frozen)


func test_the_ship_is_predicted() -> void:
	var scripts := _scripts("godot-multiplayer.md")
	var level := func(net: SurefootNet) -> void:
		var declarer: Node = scripts[2].new()
		var world := net.get_parent()
		with(net, {"name": "Net"}).reparent(declarer)
		world.add_child(declarer)
		net.add_prefab(&"ship", pack(scripts[1].new()))
		net.sample_input = func() -> Dictionary: return {"push": Vector2.ONE}
	serve(level)
	server.client_joined.connect(func(id: int) -> void: server.spawn(&"ship", id, {}))
	var client := join(level)
	await frames(240)
	check(corrections(client) == [0, 0, 0] and own(client).position.x > 100)
	var start: Vector2 = own(client).position
	await frames(60)
	near(own(client).position.distance_to(start), 70.0, 2.0)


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


func test_the_reconciler_replays_from_the_servers_state() -> void:
	var worlds := [floored_3d(), floored_3d()]
	var served: SurefootCharacter3D = with(walker(worlds[0]), {"auto_step": false})
	var predicted: SurefootCharacter3D = _scripts("godot.md")[4].new()
	predicted.add_child(SurefootFirstPerson.new())
	add(worlds[1], predicted)
	predicted.set_command(Vector2(0, 1), 0, 0)
	var states := {}
	for tick in range(1, 61):
		served.velocity += Vector3(9, 3, 0) * int(tick == 30)
		served.simulate(predicted.predict(tick), tick)
		states[tick] = served.capture_state()
	check(predicted.position.distance_to(served.position) > 1)
	predicted.reconcile(40, states[40])
	same(predicted.capture_state(), states[60])


func test_godots_own_multiplayer_carries_a_match() -> void:
	var carrier: GDScript = _scripts("godot-multiplayer.md")[4]
	var peers: Array[ENetMultiplayerPeer] = [ENetMultiplayerPeer.new(), ENetMultiplayerPeer.new()]
	peers[0].set_bind_ip("127.0.0.1")
	same([peers[0].create_server(0), peers[1].create_client("127.0.0.1", peers[0].host.get_local_port())], [OK, OK])
	var ends: Array[SurefootNet] = []
	for peer in peers:
		var world := floored_3d()
		get_tree().set_multiplayer(with(SceneMultiplayer.new(), {"multiplayer_peer": peer}), world.get_path())
		var net: SurefootNet = add(world, carrier.new(), {"uses_frame_time": true})
		net.add_prefab(&"player", pack(SurefootCharacter3D.new(), [SurefootFirstPerson.new()]))
		net.start()
		ends.append(net)
	server = ends[0]
	spawn_players(Vector3.ZERO)
	ends[1].spawned.connect(func(player: SurefootCharacter3D) -> void: player.set_command(Vector2(0, 1), 0, 0))
	var left := record(server.client_left)
	var id := peers[1].get_unique_id()
	for frame in 300:
		OS.delay_msec(1)
		await frames(1)
		if frame == 240:
			check(corrections(ends[1])[2] == 0 and server.get_entities_of(id)[0].position.z < -10)
			ends[1].stop()
			peers[1].close()
	same(left, [[id, &"disconnected"]])
	for net in ends:
		net.stop()
		get_tree().set_multiplayer(null, net.get_parent().get_path())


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
	var conventions := ["player", "_drive", "_net_declare", "_net_step"]
	for named: String in _found("`([a-z_0-9]+)`", ours):
		check(named in names or named in conventions, named)
