extends "suite.gd"
## Characters that a script steps one at a time, as a netcode of its own would.


func _roam(player: Node, tick: int) -> void:
	var push := Vector2.from_angle(tick / 20.0)
	var buttons := Surefoot.JUMP | Surefoot.ABILITY if tick % 50 < 5 else 0
	if player is SurefootCharacter3D:
		player.set_command(push * 0.3, tick * 7.3, tick % 178 - 89, buttons)
	elif player is SurefootCharacter2D:
		player.set_command(push, buttons)
	else:
		player.set_command(push, push * tick, buttons)


func test_one_character_replays_on_a_platform_while_the_world_and_the_others_stay() -> void:
	var world := floored_3d()
	var table: Node3D = box(world, Vector3(40, 0.2, 40), Vector3(0, 0.1, 0), AnimatableBody3D.new())
	add(table, SurefootPlatform3D.new(), {"stops": [Vector3(3, 2, 0)], "turn": Vector3(0, 40, 0)})
	var player := walker(world, null, Vector3(0, 1, 0))
	var other := walker(world, null, Vector3(5, 1, 0))
	var commands := {}
	var middle := PackedByteArray()
	for tick in range(1, 401):
		_roam(player, tick)
		_roam(other, tick + 9)
		world.step()
		commands[world.get_tick()] = player.get_last_command()
		middle = player.capture_state() if tick == 250 else middle
	var end := player.capture_state()
	var rest := [world.get_tick(), table.transform, other.capture_state()]
	var jumps := record(player.jumped)
	for shift: int in [0, 20]:
		player.restore_state(middle)
		for tick in range(251, 401):
			same(player.simulate(commands[tick], tick + shift, shift == 0), OK)
		same([player.capture_state() == end, jumps.is_empty()], [shift == 0, shift == 0])
	same([world.get_tick(), table.transform, other.capture_state()], rest)


func test_sampled_commands_move_each_kind_of_character_as_its_world_would() -> void:
	var flat := floored_2d()
	var blob := func() -> Node:
		var made := SurefootArenaCharacter.new()
		made.add_child(SurefootArena.new())
		return add(flat, made, {"position": Vector2(0, -200)})
	var platformer := func() -> Node: return walker_2d(flat, SurefootPlatformer.new())
	for make: Callable in [walker.bind(floored_3d()), platformer, blob]:
		var twins: Array[Node] = [make.call(), with(make.call(), {"auto_step": false})]
		var world := twins[0].get_parent()
		var commands := {}
		same(twins[1].sample_command(), 0)
		for tick in 400:
			_roam(twins[0], tick)
			_roam(twins[1], tick)
			world.step()
			twins[1].simulate(twins[1].sample_command(), world.get_tick())
			same(twins[1].get_last_command(), twins[0].get_last_command())
			commands[twins[1].get_last_command()] = twins[1].position
		same(twins[1].capture_state(), twins[0].capture_state())
		check(commands.size() > 100 and commands.values().min().distance_to(commands.values().max()) > 0.1)


func test_a_simulated_character_is_blocked_by_the_others() -> void:
	var world := floored_3d()
	var settings: Resource = with(SurefootFirstPersonSettings.new(), {"blocked_by_characters": true})
	var player := walker(world, with(SurefootFirstPerson.new(), {"settings": settings}))
	walker(world, null, Vector3(0, 0, -3))
	player.set_command(Vector2(0, 1), 0, 0)
	for tick in 60:
		player.simulate(player.sample_command(), tick)
	near(player.position.z, -2.3, 0.1)


func test_without_auto_step_a_character_only_shows_the_states_that_it_is_given() -> void:
	var world := floored_3d()
	var player := walker(world)
	var shown: SurefootCharacter3D = with(walker(world, null, Vector3(0, 5, 0)), {"auto_step": false})
	player.set_command(Vector2(0, 1), 0, 0)
	run(world, 60)
	same(shown.position.y, 5.0)
	for _tick in 2:
		shown.restore_state(player.capture_state())
		run(world, 1)
	for character: SurefootCharacter3D in [player, shown]:
		near(character.get_drawn_velocity(), Vector3(0, 0, -7))
	run(world, 1)
	player.teleport(Vector3(50, 0, 0))
	same([shown.get_drawn_velocity(), player.get_drawn_velocity()], [Vector3.ZERO, Vector3.ZERO])


func test_a_fingerprint_differs_by_the_setting_that_does() -> void:
	var world := floored_3d()
	var settings: Resource = with(SurefootFirstPersonSettings.new(), {"gravity": 25})
	var usual := walker(world).get_fingerprint()
	var heavy := walker(world, with(SurefootFirstPerson.new(), {"settings": settings})).get_fingerprint()
	same(walker(world).get_fingerprint(), usual)
	same(usual.keys().filter(func(key: String) -> bool: return usual[key] != heavy[key]), ["gravity"])
	same(heavy["gravity"], "25")


func test_a_wrong_simulate_names_its_cause() -> void:
	var world := floored_3d()
	var player := walker(world)
	same([player.simulate(-1, 1), player.simulate(0, -1), player.simulate(0, (1 << 32) - 1)], [FAILED, FAILED, OK])
	logged("-1 is no command")
	logged("the tick -1")
	var source := "extends SurefootController3D\nfunc _drive(_drive: SurefootDrive3D) -> void:\n"
	var meddler := walker(world, script(source + "\tget_parent().simulate(0, 1)\n\t$'../..'.step()").new())
	same(meddler.simulate(0, 1), OK)
	logged("stepped alone during a step")
	logged("a world cannot be stepped")
	world.remove_child(player)
	same(player.simulate(0, 1), FAILED)
	logged("below a SurefootWorld3D")
	player.free()


func test_the_trigonometry_for_steps_is_in_degrees() -> void:
	near(Surefoot.direction_at(30), Vector2(sqrt(0.75), 0.5), 1e-6)
	near(Surefoot.angle_of(Vector2(-2, 2)), 135.0, 1e-4)


func test_a_world_tells_of_each_tick() -> void:
	var world := floored_3d()
	var ticks := record(world.ticked)
	run(world, 2)
	same(ticks, [[1], [2]])
