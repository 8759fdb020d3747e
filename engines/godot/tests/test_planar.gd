extends "suite.gd"


func test_a_kinematic_character_tells_ground_wall_and_ceiling() -> void:
	var world := floored_2d()
	var wall: Node = box(world, Vector2(20, 400), Vector2(110, 0))
	wall.add_to_group("surface_brick")
	box(world, Vector2(400, 20), Vector2(0, -70))
	var hero := walker_2d(world, SurefootKinematic2D.new())
	var bumps := record(hero.bumped)
	hero.velocity = Vector2(200, 10)
	run(world, 60)
	near(hero.position, Vector2(93.9, -12.1))
	same([hero.is_on_floor(), hero.is_on_wall(), hero.is_on_ceiling()], [true, true, false])
	same([hero.get_floor_normal(), hero.get_wall_normal()], [Vector2.UP, Vector2.LEFT])
	var first: Dictionary = bumps.filter(func(bump: Array) -> bool: return bump[0]["collider"] == wall)[0][0]
	same([first["kind"], first["normal"], first["surface"]], [&"wall", Vector2.LEFT, &"brick"])
	near(first["position"].x, 100.0)
	near(first["distance"], fmod(93.9, 200 / 60.0))
	hero.velocity = Vector2.ZERO
	hero.move_by(Vector2(-10, -100))
	run(world, 1)
	check(hero.is_on_ceiling())
	hero.teleport(Vector2(0, -5))
	run(world, 1)
	near(hero.position.y, -12.1)
	hero.disabled = true
	hero.velocity = Vector2(50, 0)
	run(world, 10)
	same(hero.position.x, 0.0)


func test_a_platformer_rides_a_one_way_ferry_that_it_jumped_through() -> void:
	var world := floored_2d()
	var ferry: Node2D = box(world, Vector2(200, 4), Vector2(0, -40), AnimatableBody2D.new())
	ferry.get_node("Shape").one_way_collision = true
	add(ferry, SurefootPlatform2D.new(), {"stops": [Vector2(300, -50)], "wait_time": 1.0, "looped": false})
	var hero := walker_2d(world, SurefootPlatformer.new())
	hero.scale.x = -1
	var jumps := record(hero.jumped)
	hero.set_command(Vector2.ZERO, Surefoot.JUMP)
	run(world, 200)
	same(jumps, [[]])
	near(ferry.position, Vector2(300, -90), 0.01)
	near(hero.position, Vector2(300, -104.1))
	same(hero.scale.x, -1.0)


func test_the_body_is_a_shape_resource_whose_edits_count() -> void:
	var world := floored_2d()
	var ball: Shape2D = with(CircleShape2D.new(), {"radius": 5.0})
	var settings: Resource = with(SurefootPlatformerSettings.new(), {"shape": ball})
	var hero := walker_2d(world, with(SurefootPlatformer.new(), {"settings": settings}))
	run(world, 30)
	near(hero.position.y, -5.1)
	ball.radius = 2.0
	run(world, 30)
	near(hero.position.y, -2.1)
	settings.shape = SegmentShape2D.new()
	warns(hero, "shape: it must be a RectangleShape2D")


func test_a_jump_from_a_wall_says_so() -> void:
	var world := floored_2d()
	box(world, Vector2(20, 900), Vector2(17, 0))
	var settings: Resource = with(SurefootPlatformerSettings.new(), {"wall_jump_speed": 150, "wall_slide_speed": 50})
	var hero := walker_2d(world, with(SurefootPlatformer.new(), {"settings": settings}))
	var heard := [hero.jumped, hero.wall_jumped].map(record)
	run(world, 5)
	hero.set_command(Vector2.RIGHT, Surefoot.JUMP)
	run(world, 15)
	same(heard, [[[]], []])
	hero.set_command(Vector2.RIGHT)
	run(world, 2)
	hero.set_command(Vector2.RIGHT, Surefoot.JUMP)
	run(world, 2)
	same(heard, [[[], []], [[]]])


func test_characters_stop_at_and_stand_on_each_other_only_if_their_settings_say_so() -> void:
	for is_blocked: bool in [true, false]:
		var world := floored_2d()
		var settings: Resource = with(SurefootPlatformerSettings.new(), {"blocked_by_characters": is_blocked})
		var runner := walker_2d(world, with(SurefootPlatformer.new(), {"settings": settings}))
		var faller := walker_2d(world, with(SurefootPlatformer.new(), {"settings": settings}), Vector2(60, -80))
		var other := walker_2d(world, SurefootPlatformer.new(), Vector2(60, -12.1))
		var bumps := record(runner.bumped)
		runner.set_command(Vector2.RIGHT)
		run(world, 90)
		same(absf(runner.position.x - 48) < 0.5, is_blocked)
		same(bumps.any(func(bump: Array) -> bool: return bump[0]["collider"] == other), is_blocked)
		same(faller.get_floor() == other, is_blocked)
		other.disabled = true
		run(world, 60)
		near(faller.position.y, -12.1)


func test_recover_frees_a_character_from_a_body_that_appeared_around_it() -> void:
	var world := floored_2d()
	var settings: Resource = with(SurefootKinematic2DSettings.new(), {"layers": 1})
	var hero := walker_2d(world, with(SurefootKinematic2D.new(), {"settings": settings}), Vector2(0, -100))
	box(world, Vector2(20, 100), Vector2(12, -100)).collision_layer = 2
	world.refresh(world)
	run(world, 2)
	settings.layers = 3
	run(world, 2)
	same(hero.position.x, 0.0)
	hero.recover()
	run(world, 1)
	near(hero.position.x, -4.1)


func test_with_an_up_of_its_own_a_character_stands_on_a_wall() -> void:
	var world := floored_2d()
	box(world, Vector2(20, 900), Vector2(110, 0))
	var hero := walker_2d(world, SurefootKinematic2D.new(), Vector2(0, -100))
	hero.velocity = Vector2(200, 0)
	for up: Vector2 in [Vector2.LEFT, Vector2.ZERO]:
		hero.set_up_direction(up)
		run(world, 60)
		same([hero.is_on_floor(), hero.is_on_wall()], [up == Vector2.LEFT, up == Vector2.ZERO])


func test_a_rigid_body_stops_a_character_but_unlike_an_animatable_one_never_pushes_it() -> void:
	for is_rigid: bool in [true, false]:
		var world := floored_2d()
		var kind: Node = with(RigidBody2D.new(), {"freeze": true}) if is_rigid else AnimatableBody2D.new()
		if not is_rigid:
			kind.sync_to_physics = false
		var crate: Node2D = box(world, Vector2(20, 40), Vector2(50, -21), kind)
		var hero := walker_2d(world, SurefootKinematic2D.new())
		hero.velocity = Vector2(100, 0)
		run(world, 60)
		near(hero.position.x, 33.9)
		hero.velocity = Vector2.ZERO
		for _tick in 10:
			crate.position.x -= 1
			run(world, 1)
		near(hero.position.x, 33.9 if is_rigid else 23.9, 0.2)
