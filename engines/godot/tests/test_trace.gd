extends "suite.gd"
## Scenes of Godot's nodes give the bits that `surefoot trace` does.

const BUTTONS := {"jump": Surefoot.JUMP, "crouch": Surefoot.CROUCH, "sprint": Surefoot.SPRINT}
const FILE := "user://scenario.json"

var _random := RandomNumberGenerator.new()


func _vector(parts: Array) -> Variant:
	return Vector2(parts[0], parts[1]) if parts.size() == 2 else Vector3(parts[0], parts[1], parts[2])


func _scenario(controller: String) -> Dictionary:
	var is_2d := controller == "kinematic_2d"
	var solids := [{"box": {"center": [0, -0.5, 0], "size": [60, 1, 60]}}]
	for step in 6:
		solids.append({"box": {"center": [0, 0.125 * (step + 1), -3 - step], "size": [30, 0.25 * (step + 1), 1]}})
	solids.append({"box": {"center": [0, 0.1, 0], "size": [3, 0.2, 3]}, "velocity": [0.5, 0, -0.25]})
	if is_2d:
		solids = [{"box": {"center": [0, 40], "size": [900, 16]}}, {"box": {"center": [90, 0], "size": [16, 300]}}]
		solids.append({"box": {"center": [-60, 0], "size": [30, 30]}, "velocity": [12, 0]})
	var steps := []
	for _step in 40:
		var push := [_random.randi_range(-8, 8) / 8.0, _random.randi_range(-2, 8) / 8.0]
		var step := {"ticks": 15, "move": push, "yaw": _random.randi_range(-40, 40)}
		step["buttons"] = BUTTONS.keys().filter(func(_button: String) -> bool: return _random.randf() < 0.3)
		if controller.begins_with("kinematic"):
			step = {"ticks": 15, "velocity": [push[0] * 200, push[1] * 90] if is_2d else [push[0] * 3, 0, push[1] * -4]}
		steps.append(step)
	return {
		"version": 1,
		"controller": controller,
		"tick_rate": 60,
		"tunables": {"skin_width": 0.25} if is_2d else {"gravity": 17.3},
		"level": {"solids": solids},
		"start": {"position": [0, 0] if is_2d else [0, 0.25, 0]},
		"script": steps,
	}


func _trace(scenario: Dictionary) -> Array[PackedByteArray]:
	FileAccess.open(FILE, FileAccess.WRITE).store_string(JSON.stringify(scenario))
	var output := []
	same(OS.execute(OS.get_environment("SUREFOOT_COMMAND"), ["trace", ProjectSettings.globalize_path(FILE)], output), 0)
	var ticks: Array[PackedByteArray] = []
	for line: String in output[0].split("\n", false):
		var tick: Dictionary = JSON.parse_string(line)
		ticks.append(var_to_bytes([_vector(tick["position"]), _vector(tick["velocity"]), tick["grounded"]]))
	return ticks


func _play(scenario: Dictionary, kind: String) -> Array[PackedByteArray]:
	var is_2d := kind.ends_with("2D")
	var world: Node = SurefootWorld2D.new() as Node if is_2d else SurefootWorld3D.new()
	for solid: Dictionary in scenario["level"]["solids"]:
		var made: Node = box(world, _vector(solid["box"]["size"]), _vector(solid["box"]["center"]))
		if "velocity" in solid:
			var platform: Node = SurefootPlatform2D.new() as Node if is_2d else SurefootPlatform3D.new()
			add(made, platform, {"velocity": _vector(solid["velocity"])})
	add(self, world, {"auto_step": false})
	var settings: Resource = with(ClassDB.instantiate("Surefoot%sSettings" % kind), scenario["tunables"])
	var controller: Node = with(ClassDB.instantiate("Surefoot" + kind), {"settings": settings})
	var player: Node = (walker_2d if is_2d else walker).call(world, controller, _vector(scenario["start"]["position"]))
	var ticks: Array[PackedByteArray] = []
	for step: Dictionary in scenario["script"]:
		if is_2d:
			player.velocity = _vector(step["velocity"])
		elif "velocity" in step:
			player.walk(_vector(step["velocity"]))
		else:
			var held: int = step["buttons"].reduce(
				func(all: int, button: String) -> int: return all | BUTTONS[button], 0
			)
			player.set_command(_vector(step["move"]), step["yaw"], 0, held)
		for _tick: int in step["ticks"]:
			world.step()
			ticks.append(var_to_bytes([player.position, player.velocity, player.is_on_floor()]))
	return ticks


func test_every_tick_has_the_same_bits_and_one_ulp_of_a_setting_shows() -> void:
	var kinds := {
		"first_person": "FirstPerson",
		"third_person": "ThirdPerson",
		"kinematic_3d": "Kinematic3D",
		"kinematic_2d": "Kinematic2D"
	}
	for controller: String in kinds:
		for scenario_seed in 3:
			_random.seed = scenario_seed
			var scenario := _scenario(controller)
			var expected := _trace(scenario)
			var played := _play(scenario, kinds[controller])
			same([expected.size(), played.size()], [600, 600])
			var tick := range(600).find_custom(func(index: int) -> bool: return expected[index] != played[index])
			check(tick < 0, [controller, tick, bytes_to_var(expected[tick]), bytes_to_var(played[tick])])
			var setting: String = scenario["tunables"].keys()[0]
			scenario["tunables"][setting] *= 1.0001 if controller == "kinematic_2d" else 1.0000001
			check(_play(scenario, kinds[controller]) != expected, controller)
