extends "suite.gd"
## Characters and Godot's own rigid bodies.


func _stage() -> SurefootWorld3D:
	var world: SurefootWorld3D = with(floored_3d(), {"auto_step": true})
	world.reparent(add(self, SubViewport.new(), {"own_world_3d": true}))
	return world


func test_a_crate_rests_on_a_character_only_if_that_has_a_body_as_a_child() -> void:
	for has_body: bool in [true, false]:
		var world := _stage()
		var player := walker(world, null, Vector3(5, 0, 0))
		if has_body:
			box(
				player,
				Vector3(0.7, 1.8, 0.7),
				Vector3(0, 0.9, 0),
				with(AnimatableBody3D.new(), {"sync_to_physics": false})
			)
		player.teleport(Vector3.ZERO)
		var crate: Node3D = box(world, Vector3.ONE * 0.4, Vector3(0, 3, 0), RigidBody3D.new())
		crate.add_to_group("surefoot_ignore")
		await frames(120)
		near(crate.position.y, 2.0 if has_body else 0.2)
		near(player.position, Vector3.ZERO)


func test_a_rigid_body_pushes_a_character_unless_it_is_ignored() -> void:
	for is_ignored: bool in [true, false]:
		var world := _stage()
		var player := walker(world)
		var kind: RigidBody3D = with(RigidBody3D.new(), {"gravity_scale": 0, "linear_velocity": Vector3(3, 0, 0)})
		if is_ignored:
			kind.add_to_group("surefoot_ignore")
		box(world, Vector3.ONE, Vector3(-2, 1, 0), kind)
		await frames(90)
		check(absf(player.position.x) < 0.01 if is_ignored else player.position.x > 2, player.position)
