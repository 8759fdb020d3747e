extends "suite.gd"

const FORWARD := Vector2(0, 1)


func _stairs(world: Node, rise: float) -> void:
	for step in 8:
		box(world, Vector3(4, rise * (step + 1), 0.5), Vector3(0, rise * (step + 1) / 2, -2 - 0.5 * step))
	box(world, Vector3(4, 8 * rise, 40), Vector3(0, 4 * rise, -25.75))


func test_every_controller_walks_up_stairs_but_not_a_wall() -> void:
	for rise: float in [0.25, 0.6]:
		var world := floored_3d()
		_stairs(world, rise)
		var characters: Array[SurefootCharacter3D] = []
		for controller: Node in [SurefootFirstPerson.new(), SurefootThirdPerson.new(), SurefootKinematic3D.new()]:
			characters.append(walker(world, controller))
			characters[-1].set_command(FORWARD, 0, 0)
		characters[2].walk(Vector3(0, 0, -4))
		var steps := record(characters[0].stepped)
		run(world, 150)
		for character in characters:
			near(character.position.y, 2.0 if rise < 0.4 else 0.0)
			check(character.is_on_floor())
		same(steps.size() >= 8, rise < 0.4)


func test_a_character_rides_a_body_that_a_tween_moves() -> void:
	var world := floored_3d()
	world.auto_step = true
	var lift: AnimatableBody3D = box(world, Vector3(4, 0.2, 4), Vector3(0, 0.4, 0), AnimatableBody3D.new())
	var rider := walker(world, null, Vector3(0, 0.6, 0))
	var bystander := walker(world, null, Vector3(0, 0, 6))
	await frames(20)
	var tween := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(lift, "position", Vector3(5, 3.4, 0), 1.0)
	for _frame in 70:
		await frames(1)
		near(rider.position - lift.position, Vector3(0, 0.1, 0))
	same(rider.get_floor(), lift)
	near(rider.position, Vector3(5, 3.5, 0))
	near(bystander.position, Vector3(0, 0, 6))


func test_a_platform_node_moves_its_body_and_turns_a_rider_about_the_body() -> void:
	var world := floored_3d()
	var arm: AnimatableBody3D = box(world, Vector3(2, 0.2, 2), Vector3(0, 0.4, 0), AnimatableBody3D.new())
	arm.get_node("Shape").position = Vector3(5, 0, 0)
	var path := {"stops": [Vector3(0, 2, 0)], "turn": Vector3(0, 90, 0), "wait_time": 0.5, "looped": false}
	add(arm, SurefootPlatform3D.new(), path)
	var rider := walker(world, null, Vector3(5, 0.52, 0))
	run(world, 180)
	near(arm.position, Vector3(0, 2.4, 0), 0.001)
	near(arm.rotation_degrees.y, 90.0, 0.01)
	near(rider.position, Vector3(0, 2.5, -5))


func test_signals_tell_of_a_jump_a_landing_a_wall_and_a_trigger() -> void:
	var world := floored_3d()
	var wall: Node = box(world, Vector3(4, 4, 1), Vector3(0, 2, -12))
	var zone: Node = box(world, Vector3(4, 6, 1), Vector3(0, 3, -3), Area3D.new())
	zone.add_to_group("trigger_lava")
	box(world, Vector3(4, 6, 1), Vector3(0, 3, -6), Area3D.new())
	var player := walker(world)
	run(world, 5)
	var heard := [player.jumped, player.landed, player.bumped, player.trigger_entered, player.trigger_exited].map(
		record
	)
	player.set_command(FORWARD, 0, 0, Surefoot.JUMP)
	run(world, 200)
	same(heard[0].size(), 1)
	near(heard[1][0][0], 6.6, 0.4)
	check(heard[2].any(func(bump: Array) -> bool: return bump[0]["collider"] == wall and bump[0]["normal"].z > 0.99))
	var first: Dictionary = heard[2].filter(func(bump: Array) -> bool: return bump[0]["collider"] == wall)[0][0]
	near(first["speed"], 7.0)
	near(first["position"].z, player.position.z - 0.35)
	same(heard[3], [[zone, &"lava"]])
	same(heard[4], [[zone, &"lava"]])


func test_moving_or_turning_the_node_moves_or_turns_the_character() -> void:
	var world := floored_3d()
	var holder: Node3D = add(world, Node3D.new(), {"position": Vector3(10, 0, 0)})
	var player := walker(holder)
	player.set_command(FORWARD, 0, 0)
	player.rotation_degrees.y = 90
	player.position = Vector3(0, 0, 5)
	run(world, 60)
	near(player.yaw, 90.0)
	near(player.global_position.z, 5.0)
	check(player.global_position.x < 4.5)
	player.teleport(Vector3(1, 2, 3))
	same(player.global_position, Vector3(1, 2, 3))
	player.teleport(Vector3(NAN, 0, 0))
	logged("not finite")
	same(player.global_position, Vector3(1, 2, 3))


func test_a_captured_state_replays_bit_for_bit() -> void:
	var world := floored_3d()
	_stairs(world, 0.25)
	var player := walker(world)
	var play := func(from: int) -> PackedByteArray:
		var random := RandomNumberGenerator.new()
		random.seed = from
		for _tick in 150:
			player.set_command(Vector2(random.randf() - 0.5, 1), 30 * random.randf(), 0, random.randi() % 8)
			world.step()
		return player.capture_state()
	var middle: PackedByteArray = play.call(1)
	var end: PackedByteArray = play.call(2)
	player.restore_state(middle)
	same(play.call(2), end)
	player.restore_state(middle)
	check(play.call(3) != end)
	same(player.restore_state(PackedByteArray([1])), FAILED)
	logged("bytes, and not 1")


func test_a_switch_hands_over_by_name_and_by_button_and_a_freeze_outlasts_it() -> void:
	var world := floored_3d()
	var switch: SurefootSwitch = with(SurefootSwitch.new(), {"cycle_buttons": Surefoot.USE})
	add(switch, SurefootFirstPerson.new(), {"name": "first"})
	add(switch, SurefootThirdPerson.new(), {"name": "third"})
	var player := walker(world, switch)
	player.set_command(FORWARD, 0, 0)
	run(world, 60)
	near(player.velocity.length(), 7.0)
	player.controller = &"third"
	near(player.velocity.length(), 7.0)
	run(world, 60)
	near(player.velocity.length(), 4.0)
	player.set_command(FORWARD, 0, 0, Surefoot.USE)
	run(world, 1)
	same(player.controller, &"first")
	player.frozen = true
	player.controller = &"third"
	run(world, 60)
	near(player.velocity.length(), 0.0)
	player.controller = &"thrid"
	logged("did you mean `third`")


func test_characters_block_each_other_only_if_their_settings_say_so() -> void:
	for is_blocked: bool in [true, false]:
		var world := floored_3d()
		var settings: Resource = with(SurefootFirstPersonSettings.new(), {"blocked_by_characters": is_blocked})
		var player := walker(world, with(SurefootFirstPerson.new(), {"settings": settings}))
		var other := walker(world, null, Vector3(0, 0, -3))
		var bumps := record(player.bumped)
		player.set_command(FORWARD, 0, 0)
		run(world, 60)
		same(player.position.z > -2.4, is_blocked)
		same(bumps.any(func(bump: Array) -> bool: return bump[0]["collider"] == other), is_blocked)


func test_a_kinematic_jump_counts_only_on_the_ground() -> void:
	var world := floored_3d()
	var robot := walker(world, SurefootKinematic3D.new(), Vector3(0, 1, 0))
	var jumps := record(robot.jumped)
	check(robot.queue_jump(6))
	run(world, 60)
	same(jumps.size(), 0)
	robot.queue_jump(6)
	run(world, 10)
	same(jumps.size(), 1)
	check(not robot.walk(Vector3(INF, 0, 0)))


func test_scripts_on_the_nodes_do_not_switch_them_off() -> void:
	var hooks := "\nfunc _ready() -> void: pass\nfunc _enter_tree() -> void: pass\n"
	hooks += "func _physics_process(_delta: float) -> void: pass"
	var world: SurefootWorld3D = add(self, script("extends SurefootWorld3D" + hooks).new())
	box(world, Vector3(9, 1, 9), Vector3(0, -0.5, 0))
	var player: SurefootCharacter3D = script("extends SurefootCharacter3D" + hooks).new()
	player.add_child(SurefootFirstPerson.new())
	add(world, player, {"position": Vector3(0, 2, 0)})
	await frames(60)
	check(player.is_on_floor())


func test_a_signal_may_free_the_character_or_the_level_but_not_step_the_world() -> void:
	var world := floored_3d()
	var doomed := walker(world, null, Vector3(0, 0.5, 0))
	var other := walker(world, null, Vector3(3, 0.5, 0))
	var ground := world.get_child(0)
	doomed.landed.connect(
		func(_speed: float) -> void:
			same(world.step(), FAILED)
			other.free()
			ground.free()
	)
	run(world, 90)
	logged("during a step")
	check(doomed.position.y < -3.0)


func test_a_paused_character_stays_and_the_tick_rate_is_the_projects() -> void:
	Engine.physics_ticks_per_second = 30
	var world := floored_3d()
	var moving := walker(world, SurefootKinematic3D.new())
	var paused := walker(world, SurefootKinematic3D.new())
	paused.process_mode = Node.PROCESS_MODE_DISABLED
	moving.walk(Vector3(3, 0, 0))
	paused.walk(Vector3(3, 0, 0))
	run(world, 30)
	Engine.physics_ticks_per_second = 60
	run(world, 60)
	near(moving.position.x, 6.0)
	same(paused.position.x, 0.0)


func test_a_wrong_set_up_is_a_configuration_warning() -> void:
	var world := floored_3d()
	var player := walker(world)
	same(
		[world, player, player.get_child(0)].map(func(node: Node) -> int: return node.get_problems().size()), [0, 0, 0]
	)
	var stray: Node = add(player, SurefootPlatformer.new())
	warns(stray, "must be a SurefootCharacter2D")
	warns(player, "several controllers")
	player.get_child(0).free()
	warns(player, "cannot move this kind of character")
	stray.free()
	warns(player, "needs a controller")
	warns(add(player, SurefootSwitch.new()), "needs controllers")
	warns(add(world, SurefootInput.new()), "parent must be")
	warns(add(player, SurefootInput.new(), {"jump": &"leap"}), "no action `leap`")
	warns(add(world, SurefootPlatform3D.new()), "must be a body")
	for camera: Node in [SurefootView.new(), SurefootOrbit.new(), SurefootArenaCamera.new()]:
		warns(add(world, camera), "must be below")
	warns(walker(self), "must be below a SurefootWorld3D")
	logged("must be below a SurefootWorld3D")
	body(world, SeparationRayShape3D.new(), Vector3.ZERO)
	warns(world, "SeparationRayShape3D cannot be solid")
	var settings: Resource = with(SurefootNetSettings.new(), {"timeout": 0.5})
	warns(add(world, SurefootNet.new(), {"settings": settings}), "timeout")


func test_a_character_keeps_its_scale_and_a_new_scale_is_no_turn() -> void:
	var world := floored_3d()
	var player := walker(world, SurefootThirdPerson.new())
	player.set_command(Vector2(1, 0), 0, 0)
	run(world, 60)
	var forward := -player.basis.z
	for scale: Vector3 in [Vector3(2, 0.3, 2), Vector3.ZERO, Vector3.ONE, Vector3(-1, 1, 1)]:
		player.scale = scale
		run(world, 30)
		same([player.scale, player.yaw], [scale, 0.0])
	near(-player.basis.z, forward)


func test_a_character_stays_upright_below_a_scaled_or_mirrored_parent() -> void:
	var world := floored_3d()
	for scale: Vector3 in [Vector3(2, 2, 2), Vector3(-1, 1, 1)]:
		var player := walker(add(world, Node3D.new(), {"scale": scale}))
		run(world, 1)
		player.set_command(Vector2.ZERO, 90, 0)
		run(world, 5)
		near(player.global_basis.y, Vector3.UP * scale.y)
		near(player.global_basis.z, Vector3.RIGHT * scale.y)


func test_a_character_goes_with_its_node_to_another_parent() -> void:
	var world := floored_3d()
	var player := walker(world)
	var holder: Node3D = add(world, Node3D.new(), {"position": Vector3(5, 0, 0)})
	run(world, 5)
	player.reparent(holder, false)
	run(world, 1)
	near(player.global_position, Vector3(5, 0, 0))
	player.reparent(world)
	run(world, 1)
	near(player.global_position, Vector3(5, 0, 0))
