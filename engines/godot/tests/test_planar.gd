extends "suite.gd"


func _blob(world: Node, settings := {}) -> SurefootArenaCharacter:
	var blob := SurefootArenaCharacter.new()
	add(blob, SurefootArena.new(), {"settings": with(SurefootArenaSettings.new(), settings)})
	return add(world, blob)


func test_a_kinematic_character_tells_ground_wall_and_ceiling() -> void:
	var world := floored_2d()
	var wall: Node = box(world, Vector2(20, 400), Vector2(110, 0))
	box(world, Vector2(400, 20), Vector2(0, -70))
	var hero := walker_2d(world, SurefootKinematic2D.new())
	var bumps := record(hero.bumped)
	hero.velocity = Vector2(200, 10)
	run(world, 60)
	near(hero.position, Vector2(93.9, -12.1))
	same([hero.is_on_floor(), hero.is_on_wall(), hero.is_on_ceiling()], [true, true, false])
	same([hero.get_floor_normal(), hero.get_wall_normal()], [Vector2.UP, Vector2.LEFT])
	check(bumps.any(func(bump: Array) -> bool: return bump[0] == wall and bump[3] == &"wall"))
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
	same(jumps, [[false]])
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


func test_a_blob_splits_ejects_and_stops_at_a_body() -> void:
	var world: SurefootWorld2D = add(self, SurefootWorld2D.new(), {"auto_step": false})
	box(world, Vector2(20, 900), Vector2(510, 0))
	var blob := _blob(world, {"start_mass": 190.0})
	var heard := [blob.split, blob.ejected, blob.mass_changed, blob.bumped].map(record)
	blob.set_command(Vector2.ZERO, Vector2(300, 0), Surefoot.JUMP)
	run(world, 5)
	blob.set_command(Vector2.ZERO, Vector2(300, 0), Surefoot.USE)
	run(world, 400)
	same(heard[0], [[1]])
	same(heard[1].size(), 2)
	same(heard[2], [[-64.0]])
	check(not heard[3].is_empty())
	same(blob.get_mass(), 126.0)
	for piece in blob.get_pieces():
		check(piece["position"].x + piece["radius"] <= 500.01)
	var lump: Dictionary = heard[1][0][0]
	check(blob.coast(lump)["position"].x > lump["position"].x)


func test_a_blob_eats_is_eaten_and_starts_anew() -> void:
	var world: SurefootWorld2D = add(self, SurefootWorld2D.new(), {"auto_step": false})
	var blob := _blob(world, {"start_mass": 100.0})
	run(world, 1)
	same(
		[blob.can_eat(0, Vector2(9, 0), 50), blob.can_eat(0, Vector2(90, 0), 50), blob.can_eat(0, Vector2.ZERO, 90)],
		[true, false, false]
	)
	same(blob.feed(0, 44), 44.0)
	same(blob.get_radius_of(blob.get_mass()), 48.0)
	same(blob.remove_piece(0), 144.0)
	blob.feed(0, 1)
	logged("no piece 0")
	run(world, 1)
	blob.teleport(Vector2(50, 60))
	same([blob.get_mass(), blob.position], [100.0, Vector2(50, 60)])


func test_a_switch_changes_an_arenas_feel() -> void:
	var world: SurefootWorld2D = add(self, SurefootWorld2D.new(), {"auto_step": false})
	var player := SurefootArenaCharacter.new()
	var switch: Node = add(player, SurefootSwitch.new())
	for feel: String in ["top_down", "thrust"]:
		add(
			switch, SurefootArena.new(), {"name": feel, "settings": with(SurefootArenaSettings.new(), {"preset": feel})}
		)
	add(world, player)
	same(player.controller, &"top_down")
	player.set_command(Vector2.DOWN, Vector2.ZERO)
	run(world, 60)
	near(player.rotation_degrees, 90.0)
	player.controller = &"thrust"
	player.set_command(Vector2.RIGHT, Vector2.ZERO)
	run(world, 10)
	same(player.controller, &"thrust")
	near(player.rotation_degrees, 128.2, 0.5)


func test_pellets_are_eaten_and_reach_a_client_and_the_grid_finds_what_is_near() -> void:
	var settings := SurefootArenaSettings.new()
	var server := SurefootPellets.create(settings)
	var client := SurefootPellets.create(settings)
	same(server.fill(), 800)
	check(server.eat(Vector2.ZERO, 9000) > 0 and server.size() < 800)
	var lost := server.write_changes(7)
	same(server.write_changes(7), lost)
	while not server.write_changes(7).is_empty():
		same(client.apply(server.write_changes(7)), OK)
		server.mark_sent(7)
	var area := Rect2(-900, -900, 1800, 1800)
	var fields := [Array(server.within(area)), Array(client.within(area))]
	for field: Array in fields:
		field.sort()
	same(client.size(), server.size())
	same(fields[0], fields[1])
	var grid := SurefootGrid.create(settings)
	same([grid.place(5, Vector2(100, 0), 10), grid.place(5, Vector2(200, 0), 10)], [true, false])
	same([grid.overlapping(Vector2(100, 0), 5), grid.within(area)], [PackedInt64Array(), PackedInt64Array([5])])
	check(grid.find_room(1, 30) is Vector2 and grid.forget(5))
