extends SceneTree
## 256 characters on the demo's level, as Surefoot's nodes and as `CharacterBody3D`s, taking turns.

const COUNT := 256
const ROUNDS := 5
const TICKS := 240
const SPEED := 7.0


func _initialize() -> void:
	var world := SurefootWorld3D.new()
	world.auto_step = false
	world.add_child(load("res://level.tscn").instantiate())
	root.add_child(world)
	var times := {"surefoot": [], "move_and_slide": []}
	var facts := {}
	for _round in ROUNDS:
		for kind: String in times:
			var outcome := await _time(world, kind == "surefoot")
			times[kind].append(outcome.pop_front())
			facts[kind] = outcome
	print(ProjectSettings.get_setting("physics/3d/physics_engine"))
	for kind: String in times:
		times[kind].sort()
		var row: Array = [kind, times[kind][ROUNDS >> 1], times[kind][0], times[kind][-1]] + facts[kind]
		print("  %-15s %6.2f µs a character-tick (%.2f to %.2f), %.1f m/s, %.0f%% on the ground" % row)
	quit()


## The time in the calls that move characters, and the speed and the share of ticks on the ground that show their work.
func _time(world: SurefootWorld3D, is_ours: bool) -> Array:
	var holder := Node3D.new()
	if not is_ours:
		holder.add_to_group(&"surefoot_ignore")
	for index in COUNT:
		var character: Node3D = _ours() if is_ours else _theirs()
		character.position = Vector3(1.5 * (index % 16) - 11.0, 3.0, 1.3 * (index >> 4) - 10.0)
		holder.add_child(character)
	world.add_child(holder)
	var characters := holder.get_children()
	var microseconds := 0
	var distance := 0.0
	var grounded := 0
	for tick in 60 + TICKS:
		await physics_frame
		var places := characters.map(func(character: Node3D) -> Vector3: return character.position)
		for index in COUNT:
			_steer(characters[index], 137.0 * index + 2.5 * tick)
		var start := Time.get_ticks_usec()
		if is_ours:
			world.step()
		else:
			for character: CharacterBody3D in characters:
				character.move_and_slide()
		if tick >= 60:
			microseconds += Time.get_ticks_usec() - start
			for index in COUNT:
				distance += places[index].distance_to(characters[index].position)
				grounded += int(characters[index].is_on_floor())
	holder.free()
	var ticks := float(COUNT * TICKS)
	return [microseconds / ticks, 60.0 * distance / ticks, 100.0 * grounded / ticks]


func _steer(character: Node3D, yaw: float) -> void:
	if character.position.y < -1.0:
		character.position = Vector3(0, 1, 0)
	if character is SurefootCharacter3D:
		character.set_command(Vector2(0, 1), yaw, 0)
	else:
		var fall: float = 0.0 if character.is_on_floor() else character.velocity.y - 20.0 / 60.0
		character.velocity = Vector3(0, fall, -SPEED).rotated(Vector3.UP, deg_to_rad(yaw))


func _ours() -> Node3D:
	var character := SurefootCharacter3D.new()
	character.add_child(SurefootFirstPerson.new())
	return character


## The same capsule, which meets the level and no other character.
func _theirs() -> Node3D:
	var settings := SurefootFirstPersonSettings.new()
	var capsule := CapsuleShape3D.new()
	capsule.radius = settings.radius
	capsule.height = settings.height
	var shape := CollisionShape3D.new()
	shape.shape = capsule
	shape.position.y = settings.height / 2
	var character := CharacterBody3D.new()
	character.collision_layer = 0
	character.add_child(shape)
	return character
