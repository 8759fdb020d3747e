extends "suite.gd"

const EVERYWHERE := Rect2(-9000, -9000, 18000, 18000)


func _blob(world: Node, settings := {}) -> SurefootArenaCharacter:
	var blob := SurefootArenaCharacter.new()
	add(blob, SurefootArena.new(), {"settings": with(SurefootArenaSettings.new(), settings)})
	return add(world, blob)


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
	same([heard[3][0][0]["normal"], heard[3][0][0]["piece"] in [0, 1]], [Vector2.LEFT, true])
	same(blob.get_mass(), 126.0)
	for piece in blob.get_pieces():
		check(piece["position"].x + piece["radius"] <= 500.01)
	var lump: Dictionary = heard[1][0][0]
	check(blob.coast(lump)["position"].x > lump["position"].x)


func test_a_blob_eats_is_eaten_and_starts_anew() -> void:
	var world: SurefootWorld2D = add(self, SurefootWorld2D.new(), {"auto_step": false})
	var blob := _blob(world, {"start_mass": 100.0})
	var changes := record(blob.mass_changed)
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
	same(changes, [[44.0], [-144.0], [100.0]])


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
	var fields := [Array(server.positions_within(area)), Array(client.positions_within(area))]
	for field: Array in fields:
		field.sort()
	same(client.size(), server.size())
	same(fields[0], fields[1])
	server.forget_client(7)
	same(server.write_changes(7), lost)
	var grid := SurefootGrid.create(settings)
	same([grid.place(5, Vector2(100, 0), 10), grid.place(5, Vector2(200, 0), 10)], [true, false])
	same([grid.overlapping(Vector2(100, 0), 5), grid.within(area)], [PackedInt64Array(), PackedInt64Array([5])])
	check(grid.find_room(1, 30) is Vector2 and grid.forget(5))


func test_pieces_merge_and_the_interest_rect_holds_the_view() -> void:
	var world: SurefootWorld2D = add(self, SurefootWorld2D.new(), {"auto_step": false})
	var blob := _blob(world, {"start_mass": 190.0, "merge_time": 1.0, "min_zoom": 1.0, "max_zoom": 1.0})
	var merges := record(blob.merged)
	blob.set_command(Vector2.ZERO, Vector2(300, 0), Surefoot.JUMP)
	run(world, 5)
	same([blob.get_pieces().size(), merges], [2, []])
	blob.set_command(Vector2.ZERO, Vector2(1, 0))
	run(world, 900)
	same([blob.get_pieces().size(), merges], [1, [[1]]])
	near(blob.get_interest_rect().get_center(), blob.position)
	near(blob.get_interest_rect().size, Vector2(1280 + 600, 720 + 600))


func test_the_facing_can_be_read_and_set_while_the_node_stays_straight() -> void:
	var world: SurefootWorld2D = add(self, SurefootWorld2D.new(), {"auto_step": false})
	var ship: SurefootArenaCharacter = with(_blob(world, {"preset": "thrust"}), {"turns_node": false})
	ship.facing = 450
	ship.facing = NAN
	logged("must be finite")
	ship.set_command(Vector2.UP, Vector2.ZERO)
	run(world, 30)
	same([ship.facing, ship.rotation], [90.0, 0.0])
	check(ship.position.y > 10 and absf(ship.position.x) < 0.01, ship.position)


func test_only_bodies_on_an_arenas_layers_block_it() -> void:
	var world: SurefootWorld2D = add(self, SurefootWorld2D.new(), {"auto_step": false})
	box(world, Vector2(20, 900), Vector2(110, 0))
	var blob := _blob(world)
	var before := blob.get_fingerprint()
	blob.set_command(Vector2.ZERO, Vector2(900, 0))
	run(world, 120)
	near(blob.position.x, 100 - blob.get_radius_of(blob.get_mass()), 0.2)
	blob.get_child(0).layers = 2
	run(world, 120)
	check(blob.position.x > 150 and blob.get_fingerprint() != before)


func test_the_camera_glides_after_a_teleport_unless_it_is_snapped() -> void:
	var world: SurefootWorld2D = add(self, SurefootWorld2D.new())
	var blob := _blob(world)
	var camera: SurefootArenaCamera = add(blob, SurefootArenaCamera.new())
	await frames(5)
	blob.teleport(Vector2(400, 0))
	await frames(2)
	check(camera.global_position.x > 0 and camera.global_position.x < 350, camera.global_position)
	camera.snap()
	await frames(2)
	near(camera.global_position, Vector2(400, 0))


func test_pellets_are_refilled_and_reseeded() -> void:
	var field := SurefootPellets.create(with(SurefootArenaSettings.new(), {"pellets": 20, "refills_per_tick": 8}))
	same([field.refill(), field.refill(), field.refill(), field.refill()], [8, 8, 4, 0])
	var old := field.within(EVERYWHERE)
	field.reseed(9)
	same([field.fill(), field.size(), field.remove_old(), field.size()], [20, 40, 20, 20])
	check(not field.within(EVERYWHERE).any(old.has))


func test_a_pellet_has_the_same_id_and_place_on_every_end() -> void:
	var ends := [1, 2].map(func(_end: int) -> Object: return SurefootPellets.create(SurefootArenaSettings.new()))
	ends[0].fill()
	var id: Vector3i = ends[0].within(EVERYWHERE)[5]
	var place: Vector2 = ends[0].positions_within(EVERYWHERE)[5]
	same([ends[0].get_position(id), ends[1].adopt(id)], [place, OK])
	same(ends[1].positions_within(EVERYWHERE), PackedVector2Array([place]))
	same([ends[1].eat(place, 50), ends[1].get_last_eaten()], [1.0, [id]])
	same([ends[1].eat(place, 50), ends[1].get_last_eaten()], [0.0, []])
	same([ends[0].remove(id), ends[0].remove(id), ends[0].size()], [true, false, 799])
	same([ends[0].adopt(-Vector3i.ONE), ends[0].remove(-Vector3i.ONE)], [FAILED, false])
	logged("slot")


func test_pellets_and_spawn_places_keep_out_of_the_bodies_of_a_world_that_they_are_given() -> void:
	var world: SurefootWorld2D = add(self, SurefootWorld2D.new(), {"auto_step": false})
	box(world, Vector2(9000, 9000), Vector2(-4500, 0))
	var is_walled := func(place: Vector2) -> bool: return place.x < 0
	for given: Array in [[world, -1, false], [world, 2, true], [null, -1, true]]:
		var field := SurefootPellets.create(SurefootArenaSettings.new())
		var grid := SurefootGrid.create(SurefootArenaSettings.new())
		same([field.set_world(given[0], given[1]), grid.set_world(given[0], given[1])], [OK, OK])
		check(field.refill() > 0 and field.fill() > 0 and field.size() == 800)
		same(Array(field.positions_within(EVERYWHERE)).any(is_walled), given[2])
		same(range(20).map(grid.find_room.bind(30)).any(is_walled), given[2])
	var orphan := SurefootPellets.create(SurefootArenaSettings.new())
	same([orphan.set_world(self), orphan.set_world(world)], [FAILED, OK])
	logged("takes a SurefootWorld2D")
	world.free()
	same(orphan.fill(), 0)
	logged("has been freed")


func test_a_grid_follows_every_piece_of_an_attached_character_until_that_is_freed() -> void:
	var world: SurefootWorld2D = add(self, SurefootWorld2D.new(), {"auto_step": false})
	var blob := _blob(world, {"start_mass": 190.0})
	var grid := SurefootGrid.create(SurefootArenaSettings.new())
	var heard := [grid.registered, grid.forgotten].map(record)
	run(world, 1)
	same([grid.attach(7, blob), grid.place(3, Vector2.ZERO, 5), grid.place(3, Vector2.ONE, 5)], [OK, true, false])
	same(Array(grid.overlapping(Vector2.ZERO, 1)), [3, 7])
	same(Array(grid.overlapping(Vector2.ZERO, 1, 7)), [3])
	blob.set_command(Vector2.ZERO, Vector2(900, 0), Surefoot.JUMP)
	run(world, 120)
	var places := blob.get_pieces().map(func(piece: Dictionary) -> Vector2: return piece["position"])
	var found := func() -> Array:
		return places.map(func(place: Vector2) -> Array: return Array(grid.overlapping(place, 1)))
	same(found.call(), [[], []])
	grid.sync()
	same([found.call(), Array(grid.within(EVERYWHERE))], [[[7], [7]], [3, 7]])
	blob.remove_piece(1)
	grid.sync()
	same(found.call(), [[7], []])
	blob.free()
	grid.sync()
	same([grid.forget(3), grid.forget(3), grid.within(EVERYWHERE).size()], [true, false, 0])
	same(heard, [[[7], [3]], [[7], [3]]])
	same([grid.attach(1, blob), grid.attach(1, world)], [FAILED, FAILED])
	logged("takes a SurefootArenaCharacter")
