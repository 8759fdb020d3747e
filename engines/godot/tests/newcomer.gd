extends SceneTree
## What a first user does in an empty project, with nothing but the zip.


func _initialize() -> void:
	var world := SurefootWorld3D.new()
	var ground := CSGBox3D.new()
	ground.size = Vector3(50, 1, 50)
	ground.use_collision = true
	world.add_child(ground)

	var player := SurefootCharacter3D.new()
	player.position.y = 2
	for part: Node in [SurefootFirstPerson.new(), SurefootInput.new(), SurefootView.new()]:
		player.add_child(part)
	world.add_child(player)
	root.add_child(world)

	await physics_frame
	Input.action_press(&"surefoot_move_forward")
	await create_timer(2.0).timeout
	var has_walked := player.is_on_floor() and player.position.z < -10.0
	print("In an empty project, the character is at ", player.position)
	print("%d passed, %d failed" % [int(has_walked), int(not has_walked)])
	quit(int(not has_walked))
