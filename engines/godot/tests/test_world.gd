extends "suite.gd"
## Godot's own physics is the oracle for where shapes are.

var _random := RandomNumberGenerator.new()


func _init() -> void:
	_random.seed = 1


func _point(reach: float) -> Vector3:
	return Vector3(_random.randf_range(-1, 1), _random.randf_range(-1, 1), _random.randf_range(-1, 1)) * reach


func _flat(reach: float) -> Vector2:
	return Vector2(_random.randf_range(-1, 1), _random.randf_range(-1, 1)) * reach


## Rays from outside towards the middle must end where Godot's do.
func _compare(world: Node, reach: float, tolerance: float, about: Variant) -> void:
	await frames(3)
	var hits := 0
	var disagreements := 0
	for _ray in 300:
		var theirs: Dictionary
		var ours: Dictionary
		if world is SurefootWorld3D:
			var line := PhysicsRayQueryParameters3D.create(_point(1).normalized() * 6 * reach, _point(reach))
			theirs = world.get_world_3d().direct_space_state.intersect_ray(line)
			ours = world.intersect_ray(line.from, line.to)
		else:
			var line := PhysicsRayQueryParameters2D.create(_flat(1).normalized() * 6 * reach, _flat(reach))
			theirs = world.get_world_2d().direct_space_state.intersect_ray(line)
			ours = world.intersect_ray(line.from, line.to)
		hits += int(not theirs.is_empty())
		if ours.is_empty() or theirs.is_empty():
			disagreements += int(ours.is_empty() != theirs.is_empty())
		else:
			disagreements += int(ours["position"].distance_to(theirs["position"]) > tolerance)
	check(hits > 20 and disagreements <= 4, "%s: %d hits, %d disagreements" % [about, hits, disagreements])
	world.free()


func _world(is_3d: bool) -> Node:
	return add(self, SurefootWorld3D.new() as Node if is_3d else SurefootWorld2D.new(), {"auto_step": false})


func test_each_3d_shape_is_where_godot_has_it() -> void:
	var cloud := PackedVector3Array(range(12).map(func(_index: int) -> Vector3: return _point(2)))
	for shape: Shape3D in [
		with(BoxShape3D.new(), {"size": Vector3(1, 2, 3)}),
		with(SphereShape3D.new(), {"radius": 1.5}),
		with(CapsuleShape3D.new(), {"radius": 1.0, "height": 4.0}),
		with(CylinderShape3D.new(), {"radius": 1.0, "height": 3.0}),
		with(ConvexPolygonShape3D.new(), {"points": cloud}),
		with(TorusMesh.new().create_trimesh_shape(), {"backface_collision": true}),
	]:
		for is_on_path: bool in [false, true]:
			var world := _world(true)
			var holder: Node3D = add(world, Node3D.new(), {"rotation": _point(3), "scale": Vector3.ONE * 1.5})
			var solid: Node3D = with(body(holder, shape, _point(0.3)), {"rotation": _point(3)})
			with(solid.get_node("Shape"), {"position": _point(0.3), "rotation": _point(3)})
			if is_on_path:
				add(solid, SurefootPlatform3D.new(), {"spin": Vector3(20, 50, 0)})
			run(world, 40)
			await _compare(world, 2, 0.15 if is_on_path else 0.05, shape)


func test_a_height_map_has_godots_heights_and_holes() -> void:
	var heights := PackedFloat32Array(range(20).map(func(_index: int) -> float: return _random.randf()))
	var shape: Shape3D = with(HeightMapShape3D.new(), {"map_width": 5, "map_depth": 4, "map_data": heights})
	var world: SurefootWorld3D = _world(true)
	var terrain: Node = body(world, shape, Vector3.ZERO)
	await frames(3)
	for _ray in 100:
		var above := _point(1.4) + Vector3(0, 9, 0)
		var line := PhysicsRayQueryParameters3D.create(above, above + Vector3(0, -20, 0))
		var theirs := world.get_world_3d().direct_space_state.intersect_ray(line)
		near(world.intersect_ray(line.from, line.to)["position"], theirs["position"], 0.001)
	heights[7] = NAN
	shape.map_data = heights
	world.refresh(terrain)
	same(world.intersect_ray(Vector3(0.1, 9, -0.4), Vector3(0.1, -9, -0.4)), {})


func test_the_comparison_notices_a_shape_that_is_elsewhere() -> void:
	var world := _world(true)
	var solid: Node3D = box(world, Vector3(2, 2, 2), Vector3.ZERO)
	world.step()
	solid.position.x += 0.2
	await _compare(world, 2, 0.05, "moved")
	var noticed := failures.size()
	failures.clear()
	same(noticed, 1)


func test_csg_is_solid_from_the_first_tick_with_its_holes() -> void:
	var world := _world(true)
	var block: Node = add(
		world, CSGBox3D.new(), {"size": Vector3(4, 4, 4), "use_collision": true, "rotation": _point(3)}
	)
	var hole := {"operation": CSGShape3D.OPERATION_SUBTRACTION, "radius": 1.0, "height": 9.0}
	add(add(block, CSGCombiner3D.new(), {"operation": hole["operation"]}), CSGCylinder3D.new(), {"height": 9.0})
	add(world, CSGSphere3D.new(), {"radius": 5.0})
	same(world.intersect_ray(block.basis.x * 9, Vector3.ZERO).get("collider"), block)
	same(world.intersect_ray(block.basis.y * 9, -block.basis.y * 9), {})
	await _compare(world, 2, 0.01, "CSG")


func test_a_grid_map_has_its_cells_turned_as_godot_does() -> void:
	var library := MeshLibrary.new()
	var slab: Shape3D = with(BoxShape3D.new(), {"size": Vector3(1.5, 0.5, 1)})
	slab.set_meta("surefoot_surface", "moss")
	library.create_item(3)
	library.set_item_mesh(3, BoxMesh.new())
	library.set_item_shapes(3, [slab, Transform3D(Basis.IDENTITY, Vector3(0.2, 0.5, 0))])
	var world := _world(true)
	var map: GridMap = add(
		world, GridMap.new(), {"mesh_library": library, "rotation": _point(3), "cell_center_y": false}
	)
	map.set_cell_item(Vector3i.ZERO, 3)
	same(world.intersect_ray(map.to_global(Vector3(1, 9, 1)), map.to_global(Vector3(1, 0, 1))).get("surface"), &"moss")
	for _cell in 40:
		map.set_cell_item(Vector3i(_point(3)), 3, _random.randi() % 24)
	world.refresh(map)
	await _compare(world, 5, 0.01, "GridMap")


func test_a_world_boundary_is_a_floor_in_both_dimensions() -> void:
	var world := _world(true)
	body(world, with(WorldBoundaryShape3D.new(), {"plane": Plane(Vector3.UP, 2)}), Vector3.ZERO)
	var player := walker(world, null, Vector3(900, 3, -700))
	var flat := _world(false)
	body(flat, with(WorldBoundaryShape2D.new(), {"distance": -50.0}), Vector2.ZERO)
	var hero := walker_2d(flat, SurefootPlatformer.new(), Vector2(9000, 0))
	run(world, 60)
	run(flat, 60)
	near(player.position, Vector3(900, 2, -700))
	near(hero.position, Vector2(9000, 38), 0.2)


func test_each_2d_shape_is_where_godot_has_it_mirrored_or_not() -> void:
	var corners := [Vector2(-20, -10), Vector2(25, -15), Vector2(5, 20)]
	for shape: Shape2D in [
		with(RectangleShape2D.new(), {"size": Vector2(40, 20)}),
		with(CircleShape2D.new(), {"radius": 15.0}),
		with(CapsuleShape2D.new(), {"radius": 8.0, "height": 50.0}),
		with(SegmentShape2D.new(), {"a": corners[0], "b": corners[1]}),
		with(ConvexPolygonShape2D.new(), {"points": corners}),
		with(ConcavePolygonShape2D.new(), {"segments": [corners[0], corners[1], corners[1], corners[2]]}),
	]:
		for mirror: float in [1.0, -1.0]:
			var world := _world(false)
			var placed := {"rotation": _random.randf() * 6, "scale": Vector2(mirror, 1) * 1.5}
			var solid: Node2D = with(body(add(world, Node2D.new(), placed), shape, _flat(5)), {"rotation": 1.0})
			with(solid.get_node("Shape"), {"position": _flat(5), "rotation": _random.randf() * 6})
			if mirror < 0:
				add(solid, SurefootPlatform2D.new(), {"spin": 50.0})
			run(world, 40)
			await _compare(world, 30, 0.1, shape)


func test_a_concave_polygon_may_be_skewed() -> void:
	var world := _world(false)
	var outline := [Vector2(-20, -20), Vector2(0, 0), Vector2(20, -20), Vector2(20, 20), Vector2(-20, 20)]
	add(add(world, StaticBody2D.new(), {"skew": 0.4}), CollisionPolygon2D.new(), {"polygon": outline})
	await _compare(world, 30, 0.1, "skewed")


func _tile_layer(world: Node) -> TileMapLayer:
	var tiles := TileSet.new()
	tiles.add_physics_layer()
	tiles.add_custom_data_layer()
	tiles.set_custom_data_layer_name(0, "surefoot_surface")
	tiles.set_custom_data_layer_type(0, TYPE_STRING)
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create_empty(48, 16, false, Image.FORMAT_L8))
	tiles.add_source(atlas, 0)
	var square := [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	var notched := [Vector2(-8, -8), Vector2(0, 3), Vector2(8, 0), Vector2(8, 8), Vector2(-8, 8)]
	for index in 3:
		atlas.create_tile(Vector2i(index, 0))
		var data := atlas.get_tile_data(Vector2i(index, 0), 0)
		data.add_collision_polygon(0)
		data.set_collision_polygon_points(0, 0, notched if index == 1 else square)
		data.set_collision_polygon_one_way(0, 0, index == 2)
		data.set_custom_data("surefoot_surface", "wood" if index == 2 else "")
	return add(world, TileMapLayer.new(), {"tile_set": tiles})


func test_tiles_are_flipped_as_godot_does() -> void:
	var world := _world(false)
	var layer := _tile_layer(world)
	for _cell in 60:
		var flips := (_random.randi() % 8) * TileSetAtlasSource.TRANSFORM_FLIP_H
		layer.set_cell(Vector2i(_flat(7)), 0, Vector2i(int(_random.randf() < 0.8), 0), flips)
	await _compare(world, 110, 0.1, "tiles")


func test_a_platformer_runs_over_tiles_jumps_through_a_shelf_and_falls_down_a_new_hole() -> void:
	var world := _world(false)
	var layer := _tile_layer(world)
	for column in range(-2, 60):
		layer.set_cell(Vector2i(column, 0), 0, Vector2i.ZERO)
		layer.set_cell(Vector2i(column, -3), 0, Vector2i(2, 0))
	var hero := walker_2d(world, SurefootPlatformer.new())
	hero.set_command(Vector2.RIGHT)
	run(world, 240)
	near(hero.position, Vector2(600, -12.1))
	hero.set_command(Vector2.ZERO, Surefoot.JUMP)
	run(world, 60)
	same([hero.get_floor(), hero.get_floor_surface()], [layer, &"wood"])
	check(hero.drop_through())
	for column in range(36, 39):
		layer.erase_cell(Vector2i(column, 0))
	world.refresh(layer)
	run(world, 60)
	check(hero.position.y > 50)


func test_layers_and_marks() -> void:
	var world := floored_3d()
	var ghost: Node = with(box(world, Vector3(4, 4, 1), Vector3(0, 2, -2)), {"collision_layer": 4})
	var ignored: Node = add(world, Node3D.new())
	ignored.add_to_group("surefoot_ignore")
	box(ignored, Vector3(4, 4, 1), Vector3(0, 2, -4))
	var settings: Resource = with(SurefootFirstPersonSettings.new(), {"layers": 1})
	var passing := walker(world, with(SurefootFirstPerson.new(), {"settings": settings}))
	box(passing, Vector3.ONE, Vector3.UP)
	var stopped := walker(world)
	for player: SurefootCharacter3D in [passing, stopped]:
		player.set_command(Vector2(0, 1), 0, 0)
	run(world, 90)
	check(passing.position.z < -6 and stopped.position.z > -1.5)
	var surface := func() -> StringName:
		world.refresh(ghost)
		return world.intersect_ray(Vector3(0, 9, -2), Vector3(0, 0, -2), 4)["surface"]
	same(surface.call(), &"")
	ghost.add_to_group("surface_mud")
	same(surface.call(), &"mud")
	ghost.set_meta("dot_fps_surface", "ice")
	same(surface.call(), &"ice")
	ghost.get_node("Shape").set_meta("surefoot_surface", &"tin")
	same(surface.call(), &"tin")
	near(world.sweep_ball(Vector3(0, 9, -2), Vector3(0, 0, -2), 0.5)["fraction"], 0.5, 0.001)


func test_the_usual_edits_are_noticed() -> void:
	var world := floored_3d()
	var door: Node3D = box(world, Vector3(2, 2, 2), Vector3(0, 1, 0))
	var height := func() -> float:
		world.step()
		return world.intersect_ray(Vector3(0, 9, 0), Vector3(0, -1, 0), 1)["position"].y
	near(height.call(), 2.0)
	for edit: Array in [
		[door.get_node("Shape"), "disabled", true, 0.0],
		[door.get_node("Shape"), "disabled", false, 2.0],
		[door.get_node("Shape").shape, "size", Vector3(2, 4, 2), 3.0],
		[door, "position", Vector3(0, 2, 0), 4.0],
		[door, "scale", Vector3(1, 2, 1), 6.0],
		[door, "collision_layer", 2, 0.0],
		[door, "collision_layer", 1, 6.0],
	]:
		edit[0].set(edit[1], edit[2])
		near(height.call(), edit[3])
	door.reparent(self)
	near(height.call(), 0.0)
	door.reparent(world)
	near(height.call(), 6.0)
	door.free()
	near(height.call(), 0.0)


func test_a_rider_and_a_path_outlast_thousands_of_bodies_that_come_and_go() -> void:
	var world := floored_3d()
	run(world, 30)
	var ferry: Node3D = box(world, Vector3(4, 0.2, 4), Vector3(0, 0.4, 0), AnimatableBody3D.new())
	add(ferry, SurefootPlatform3D.new(), {"velocity": Vector3(1, 0, 0)})
	var rider := walker(world, null, Vector3(0, 0.52, 0))
	run(world, 30)
	var seat := rider.position - ferry.position
	var batches: Array[Node] = []
	for _round in 15:
		batches.append(add(world, Node3D.new()))
		for _crate in 400:
			box(batches[-1], Vector3.ONE, Vector3(0, 0, 60) + _point(40))
		if batches.size() > 2:
			batches.pop_front().free()
		run(world, 4)
		same(rider.get_floor(), ferry)
	near(ferry.position.x, 1.5, 0.001)
	near(rider.position - ferry.position, seat, 0.001)


func test_a_body_that_cannot_be_solid_is_named_and_leaves_the_others() -> void:
	var world := floored_3d()
	with(box(world, Vector3.ONE, Vector3(5e6, 0, 0)), {"name": "Far"})
	with(body(world, SphereShape3D.new(), Vector3.ONE), {"name": "Egg", "scale": Vector3(1, 2, 1)})
	var player := walker(world, null, Vector3(5, 1, 0))
	run(world, 60)
	logged("Far")
	logged("Egg")
	check(player.is_on_floor())


func test_a_path_that_is_refused_is_a_warning() -> void:
	var world := floored_3d()
	var lift: Node = box(world, Vector3.ONE, Vector3.UP, with(AnimatableBody3D.new(), {"name": "Lift"}))
	add(lift, SurefootPlatform3D.new(), {"stops": [Vector3.UP], "travel_time": 0})
	warns(world, "Lift: the path")


func test_a_world_boundary_ends_where_the_docs_say() -> void:
	var world: SurefootWorld3D = add(self, SurefootWorld3D.new())
	var flat: SurefootWorld2D = add(self, SurefootWorld2D.new())
	body(world, WorldBoundaryShape3D.new(), Vector3.ZERO)
	body(flat, WorldBoundaryShape2D.new(), Vector2.ZERO)
	for past: int in [-1, 1]:
		same(world.intersect_ray(Vector3(4096 + past, 1, 0), Vector3(4096 + past, -1, 0)).is_empty(), past > 0)
		same(flat.intersect_ray(Vector2(32768 + past, -1), Vector2(32768 + past, 1)).is_empty(), past > 0)


func test_a_world_warns_if_it_has_no_solids() -> void:
	var world: SurefootWorld3D = add(self, SurefootWorld3D.new())
	var ground: CSGBox3D = add(world, CSGBox3D.new())
	warns(world, "it has no solids")
	ground.use_collision = true
	same(world.get_problems().size(), 0)
	var arena: SurefootWorld2D = add(self, SurefootWorld2D.new())
	same(arena.get_problems().size(), 0)
	walker_2d(arena, SurefootPlatformer.new())
	warns(arena, "it has no solids")
