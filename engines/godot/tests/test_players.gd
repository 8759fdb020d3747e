extends "match.gd"
## Characters in a match, at 20% loss.


func _walkers(net: SurefootNet) -> void:
	net.add_prefab(&"player", pack(SurefootCharacter3D.new(), [SurefootFirstPerson.new()]))


func _roam(players: Array, ticks: int) -> void:
	for tick in ticks:
		for player: Node in players:
			var push := Vector2.from_angle(tick / 20.0)
			var buttons := Surefoot.JUMP if tick % 50 < 5 else 0
			if player is SurefootCharacter3D:
				player.set_command(push, tick, 0, buttons)
			elif player is SurefootCharacter2D:
				player.set_command(push, buttons)
			else:
				player.set_command(push, push * 200, buttons)
		await frames(1)


func test_clients_and_a_host_predict_exactly_on_a_path_and_see_each_other() -> void:
	var level := func(net: SurefootNet) -> void:
		var table: Node = box(net.get_parent(), Vector3(12, 0.2, 12), Vector3(0, 0.1, 0), AnimatableBody3D.new())
		add(with(table, {"name": "Table"}), SurefootPlatform3D.new(), {"spin": Vector3(0, 30, 0)})
		_walkers(net)
	serve(level, true)
	spawn_players(Vector3(0, 1, 0))
	await frames(45)
	var ends := [join(level), join(level), server]
	await frames(90)
	var jumps := record(own(ends[0]).jumped)
	var served_jumps := record(server.get_entities_of(2)[0].jumped)
	await _roam(ends.map(own), 400)
	for net: SurefootNet in ends:
		own(net).set_command(Vector2.ZERO, 0, 0)
		own(net).frozen = net == server
	await frames(90)
	for net: SurefootNet in clients.values():
		same(corrections(net), [0, 0, 0])
		check(own(net).is_mine() and not copy(net, own(server)).is_mine())
		near(copy(net, own(server)).position, own(server).position, 1.0)
		near(net.get_node("../Table").basis.x, server.get_node("../Table").basis.x, 0.15)
	check(jumps.size() >= 7 and jumps.size() == served_jumps.size(), [jumps.size(), served_jumps.size()])


func test_a_step_that_differs_is_unexplained_and_names_its_field() -> void:
	var source := "extends SurefootCharacter3D\nvar count := 0\n"
	source += "func _net_declare(schema: SurefootSchema) -> void: schema.add_int('count')\n"
	source += "func _net_step(_step: SurefootStep) -> void: count += %d"
	var counting := func(net: SurefootNet, by: int) -> void:
		net.add_prefab(&"player", pack(script(source % by).new(), [SurefootFirstPerson.new()]))
	serve(counting.bind(1))
	spawn_players(Vector3.ZERO)
	var honest := join(counting.bind(1))
	var faulty := join(counting.bind(2))
	var heard := record(faulty.corrected)
	await frames(240)
	same(corrections(honest), [0, 0, 0])
	check(corrections(faulty)[2] > 20 and heard[-1][1] == &"unexplained" and "count" in heard[-1][2], heard[-1])
	same([honest.get_stats()["verdict"], faulty.get_stats()["verdict"]], [&"loss", &"determinism"])
	check(server.get_stats(2)["unexplained"] == 0 and server.get_stats(3)["unexplained"] > 20)
	logged("differs from the server's")


func test_another_level_or_setting_is_refused_by_name() -> void:
	serve(_walkers)
	var crated := join(
		func(net: SurefootNet) -> void:
			box(net.get_parent(), Vector3.ONE, Vector3.ONE)
			_walkers(net)
	)
	var heavy := join(
		func(net: SurefootNet) -> void:
			var settings: Resource = with(SurefootFirstPersonSettings.new(), {"gravity": 25})
			net.add_prefab(
				&"player", pack(SurefootCharacter3D.new(), [with(SurefootFirstPerson.new(), {"settings": settings})])
			)
	)
	var reasons := [record(crated.stopped), record(heavy.stopped)]
	await frames(120)
	check("level" in reasons[0][0][0] and "gravity" in reasons[1][0][0], reasons)
	logged("was refused")
	same([crated.is_running(), crated.get_parent().step()], [false, OK])


func test_the_server_moves_adds_and_removes_bodies_knocks_back_and_retunes() -> void:
	var level := func(net: SurefootNet) -> void:
		var world := net.get_parent()
		with(box(world, Vector3(6, 0.2, 6), Vector3(0, 0.1, 0), AnimatableBody3D.new()), {"name": "Lift"})
		with(box(world, Vector3.ONE, Vector3(20, 0, 0)), {"name": "Door"})
		var controller: Node = with(SurefootFirstPerson.new(), {"settings": SurefootFirstPersonSettings.new()})
		net.add_prefab(&"player", pack(SurefootCharacter3D.new(), [controller]))
	serve(level)
	spawn_players(Vector3(0, 1, 0))
	var client := join(level)
	var removed := record(client.get_parent().body_removed)
	await frames(120)
	create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).tween_property(
		server.get_node("../Lift"), "position:y", 3.1, 1
	)
	server.get_node("../Door").queue_free()
	box(server.get_parent(), Vector3(2, 8, 2), Vector3(-20, 0, 0))
	await frames(150)
	near(own(client).position.y, 3.2)
	near(client.get_node("../Lift").position.y, 3.1, 0.001)
	same(removed, [[client.get_node("../Door")]])
	near(client.get_parent().intersect_ray(Vector3(-20, 9, 0), Vector3(-20, 0, 0))["position"].y, 4.0)

	var before: int = corrections(client)[1]
	var served: SurefootCharacter3D = server.get_entities_of(2)[0]
	served.position = Vector3(50, 0, 0)
	served.get_child(0).settings.run_speed = 2
	own(client).set_command(Vector2(0, 1), 0, 0)
	await frames(150)
	near(own(client).position.x, 50.0)
	near(own(client).velocity.length(), 2.0)
	check(corrections(client)[1] > before and corrections(client)[2] == 0, corrections(client))


func test_platformers_and_blobs_predict_exactly() -> void:
	for is_blob: bool in [false, true]:
		var level := func(net: SurefootNet) -> void:
			net.settings = with(
				SurefootNetSettings.new(), {"space_size": 8192, "unlimited_reach": true, "snap_distance": 48}
			)
			var arena: Node = with(
				SurefootArena.new(), {"settings": with(SurefootArenaSettings.new(), {"start_mass": 200})}
			)
			var root: Node = SurefootArenaCharacter.new() as Node if is_blob else SurefootCharacter2D.new()
			root.add_child(arena if is_blob else SurefootPlatformer.new())
			net.add_prefab(&"player", pack(root))
			if not is_blob:
				arena.free()
		serve(level, false, false)
		spawn_players(Vector2(0, -100))
		var ends := [join(level, false), join(level, false)]
		await frames(90)
		await _roam(ends.map(own), 300)
		same(ends.map(corrections), [[0, 0, 0], [0, 0, 0]])
		var other := copy(ends[1], server.get_entities_of(ends[0].get_local_id())[0])
		near(other.position, own(ends[0]).position, 130)
		check(not is_blob or other.get_pieces().size() > 1)
		server.stop()
		for net: SurefootNet in ends:
			net.stop()


func test_a_2d_world_beyond_the_space_is_refused_in_godots_words() -> void:
	var net := new_end(func(_net: SurefootNet) -> void: pass, false)
	box(net.get_parent(), Vector2.ONE, Vector2(5000, 0))
	net.add_prefab(&"player", pack(SurefootCharacter2D.new(), [SurefootPlatformer.new()]))
	same(net.start_server(""), FAILED)
	logged("space_size")
	same(net.get_parent().step(), OK)


func test_a_shot_hits_where_its_shooter_saw_the_target_and_only_with_a_rewind() -> void:
	var shooter_source := """extends SurefootCharacter3D
signal fired(client: int, tick: int, seen: int, x: float)
func _net_step(step: SurefootStep) -> void:
	if step.input["seen"] != 0:
		step.once(0, fired.emit.bind(step.client, step.tick, step.input["seen"], step.input["x"]))
"""
	var level := func(net: SurefootNet) -> void:
		var player: Node = script(shooter_source).new()
		box(player, Vector3(0.2, 2, 0.2), Vector3.UP, Area3D.new())
		net.add_prefab(&"player", pack(player, [SurefootFirstPerson.new()]))
		net.input.add_seen("seen")
		net.input.add_float("x")
	serve(level)
	spawn_players(Vector3(0, 0, 30))
	var client := join(level)
	var target: SurefootCharacter3D = server.spawn(&"player", SurefootNet.NOBODY, {"position": Vector3(-20, 0, 0)})
	await frames(120)
	target.set_command(Vector2(1, 0), 0, 0)
	await frames(60)
	var is_hit := func(x: float) -> bool:
		var ray := PhysicsRayQueryParameters3D.create(Vector3(x, 1, 5), Vector3(x, 1, -5))
		ray.collide_with_areas = true
		var hit := target.get_world_3d().direct_space_state.intersect_ray(ray)
		return not hit.is_empty() and server.find_entity(hit["collider"]) == target
	var shots: Array[Array] = []
	server.get_entities_of(2)[0].fired.connect(
		func(shooter: int, tick: int, seen: int, x: float) -> void:
			var present := target.position
			shots.append([server.rewind(shooter, tick, seen, is_hit.bind(x)), is_hit.call(x), is_hit.call(present.x)])
	)
	var bangs := record(own(client).fired)
	client.sample_input = func() -> Dictionary:
		return {"seen": client.get_seen(), "x": copy(client, target).position.x} if client.get_tick() % 10 == 0 else {}
	await frames(200)
	client.sample_input = Callable()
	await frames(40)
	check(shots.size() >= 19 and shots.size() == bangs.size(), [shots.size(), bangs.size()])
	same(shots.count([true, false, true]), shots.size())


func test_walls_hide_a_player_with_line_of_sight() -> void:
	var level := func(net: SurefootNet) -> void:
		net.settings = with(SurefootNetSettings.new(), {"line_of_sight": true})
		box(net.get_parent(), Vector3(190, 40, 1), Vector3.ZERO)
		_walkers(net)
	serve(level)
	spawn_players(Vector3(0, 0, 20))
	var client := join(level)
	var hidden := server.spawn(&"player", SurefootNet.NOBODY, {"position": Vector3(0, 0, -20)})
	var plain := server.spawn(&"player", SurefootNet.NOBODY, {"position": Vector3(30, 0, 20)})
	await frames(120)
	check(copy(client, hidden) == null and copy(client, plain) != null)


func test_only_the_own_player_takes_the_keys_and_the_camera() -> void:
	var level := func(net: SurefootNet) -> void:
		var parts: Array[Node] = [SurefootFirstPerson.new(), SurefootInput.new(), SurefootView.new()]
		net.add_prefab(&"player", pack(SurefootCharacter3D.new(), parts))
	serve(level)
	var idle := server.spawn(&"player", SurefootNet.NOBODY, {})
	var client := join(level)
	await frames(90)
	server.spawn(&"player", 2, {"rotation_degrees:y": 90})
	await frames(30)
	Input.action_press(&"surefoot_move_forward")
	await frames(90)
	Input.action_release(&"surefoot_move_forward")
	check(own(client).position.x < -8, own(client).position)
	near(idle.position, Vector3.ZERO)
	server.get_entities_of(2)[0].yaw = -30
	await frames(90)
	near(server.get_entities_of(2)[0].yaw, -30.0)
	near(own(client).yaw, -30.0)
	same(client.get_viewport().get_camera_3d().get_parent(), own(client))


func test_leaving_the_tree_in_the_middle_of_a_tick_gives_the_world_back() -> void:
	serve(_walkers)
	spawn_players(Vector3.ZERO)
	var client := join(_walkers)
	await frames(90)
	var world: SurefootWorld3D = client.get_parent()
	var player := own(client)
	client.sample_input = func() -> Dictionary:
		world.get_parent().remove_child(world)
		return {}
	await frames(5)
	add_child(world)
	same([client.is_running(), is_instance_valid(player), world.step()], [false, false, OK])


func test_2d_players_block_each_other_only_if_their_settings_say_so() -> void:
	for is_blocked: bool in [true, false]:
		var level := func(net: SurefootNet) -> void:
			net.settings = with(SurefootNetSettings.new(), {"space_size": 8192, "unlimited_reach": true})
			var settings: Resource = with(SurefootPlatformerSettings.new(), {"blocked_by_characters": is_blocked})
			var controller: Node = with(SurefootPlatformer.new(), {"settings": settings})
			net.add_prefab(&"player", pack(SurefootCharacter2D.new(), [controller]))
		serve(level, false, false)
		spawn_players(Vector2(0, -13))
		server.spawn(&"player", SurefootNet.NOBODY, {"position": Vector2(60, -13)})
		var client := join(level, false)
		await frames(120)
		own(client).set_command(Vector2.RIGHT)
		await frames(120)
		for player: Node2D in [own(client), server.get_entities_of(client.get_local_id())[0]]:
			check(absf(player.position.x - 48) < 0.5 if is_blocked else player.position.x > 100, player.position)
		same(corrections(client)[2], 0)
		server.stop()
		client.stop()


func test_every_end_sees_how_fast_a_player_moves_though_only_its_owner_has_its_velocity() -> void:
	loss = 0.0
	serve(_walkers)
	spawn_players(Vector3.ZERO)
	var ends := [join(_walkers), join(_walkers)]
	await frames(90)
	var served: SurefootCharacter3D = server.get_entities_of(2)[0]
	var other: SurefootCharacter3D = copy(ends[1], served)
	near(other.get_drawn_velocity(), Vector3.ZERO)
	own(ends[0]).set_command(Vector2(0, 1), 0, 0)
	await frames(120)
	same(other.velocity, Vector3.ZERO)
	for player: SurefootCharacter3D in [other, own(ends[0]), served]:
		near(player.get_drawn_velocity(), Vector3(0, 0, -7), 0.3)
	same(own(ends[0]).get_last_command(), own(ends[0]).sample_command())
	same(own(ends[0]).simulate(0, 1), FAILED)
	logged("during a step or a match")


func test_a_players_step_sees_presses_releases_and_the_stick() -> void:
	var source := """
var presses := 0
var releases := 0
var stick := Vector2.ZERO
func _net_declare(schema: SurefootSchema) -> void:
	schema.add_int("presses")
	schema.add_int("releases")
	schema.add_vector2("stick")
func _net_step(step: SurefootStep) -> void:
	presses += int(step.is_pressed(Surefoot.AIM))
	releases += int(step.is_released(Surefoot.AIM))
	stick = step.get_movement()
"""
	var kinds := {"Character3D": "FirstPerson", "Character2D": "Platformer", "ArenaCharacter": "Arena"}
	for kind: String in kinds:
		var is_3d := kind == "Character3D"
		var level := func(net: SurefootNet) -> void:
			net.settings = with(SurefootNetSettings.new(), {"space_size": 8192})
			var root: Node = script("extends Surefoot" + kind + source).new()
			net.add_prefab(&"player", pack(root, [ClassDB.instantiate("Surefoot" + kinds[kind])]))
		serve(level, true, is_3d)
		spawn_players(Vector3.ZERO if is_3d else Vector2(0, -100))
		var client := join(level, is_3d)
		await frames(90)
		var aim: Array = {"Character3D": [0, 0], "Character2D": [], "ArenaCharacter": [Vector2.ZERO]}[kind]
		for buttons: int in [Surefoot.AIM, 0, Surefoot.AIM]:
			for net: SurefootNet in [server, client]:
				own(net).callv("set_command", [Vector2.LEFT] + aim + [buttons])
			await frames(40)
		for player: Node in [own(server), own(client), server.get_entities_of(client.get_local_id())[0]]:
			same([player.presses, player.releases, player.stick], [2, 1, Vector2.LEFT])
		same(corrections(client), [0, 0, 0])
		server.stop()
		client.stop()


func test_every_end_hears_of_a_blobs_change_of_mass() -> void:
	var level := func(net: SurefootNet) -> void:
		net.settings = with(SurefootNetSettings.new(), {"space_size": 8192})
		net.add_prefab(&"player", pack(SurefootArenaCharacter.new(), [SurefootArena.new()]))
	serve(level, false, false)
	spawn_players(Vector2(0, -100))
	var ends := [join(level, false), join(level, false)]
	await frames(120)
	var served: SurefootArenaCharacter = server.get_entities_of(2)[0]
	var blobs := [served, own(ends[0]), copy(ends[1], served), own(ends[1])]
	var heard := blobs.map(func(blob: Node) -> Array: return record(blob.mass_changed))
	served.feed(0, 30)
	await frames(90)
	for changes: Array in heard.slice(0, 3):
		near(changes.reduce(func(sum: float, change: Array) -> float: return sum + change[0], 0.0), 30.0, 0.2)
	same(heard[3], [])


func test_an_owned_character_of_another_prefab_is_warned_of() -> void:
	serve(_walkers, true)
	server.stop()
	server.add_prefab(&"Player", pack(SurefootCharacter3D.new(), [SurefootFirstPerson.new()]))
	same(server.start_server("", true), OK)
	server.spawn(&"Player", SurefootNet.NOBODY, {})
	same(errors.lines, [])
	check(server.spawn(&"Player", SurefootNet.HOST, {}) != null)
	logged("the prefab `Player`: only the prefab `player` is driven by its owner")


func test_a_character_that_is_hit_or_stood_on_is_named_on_every_end() -> void:
	var level := func(net: SurefootNet) -> void:
		var controller := SurefootFirstPerson.new()
		controller.settings.blocked_by_characters = true
		net.add_prefab(&"player", pack(SurefootCharacter3D.new(), [controller]))
	serve(level, true)
	# It has a place in the world's crowd and no entity, so the two numberings differ.
	walker(server.get_parent(), null, Vector3(50, 0, 50))
	var post := server.spawn(&"player", SurefootNet.NOBODY, {"position": Vector3(0, 0, -3)})
	var host := server.spawn(&"player", SurefootNet.HOST, {"position": Vector3(0, 0, -6)})
	await frames(2)
	spawn_players(Vector3.ZERO)
	var client := join(level)
	await frames(120)
	var hits := [host, server.get_entities_of(2)[0], own(client)].map(
		func(player: SurefootCharacter3D) -> Array: return record(player.bumped)
	)
	host.set_command(Vector2(0, -1), 0, 0)
	own(client).set_command(Vector2(0, 1), 0, 0)
	await frames(90)
	same(hits.map(func(calls: Array) -> Node: return calls[0][0]["collider"]), [post, post, copy(client, post)])
	own(client).set_command(Vector2.ZERO, 0, 0)
	await frames(60)
	server.get_entities_of(2)[0].teleport(post.position + Vector3.UP * 2.5)
	await frames(90)
	same([server.get_entities_of(2)[0].get_floor(), own(client).get_floor()], [post, copy(client, post)])
