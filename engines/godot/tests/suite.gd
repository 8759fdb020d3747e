extends Node
## What every test can use. A test fails on any error or warning that it does not expect.

var errors: ErrorLog
var failures := PackedStringArray()
var checks := 0


class ErrorLog:
	extends Logger
	var lines: Array[String] = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_notify: bool,
		_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		lines.append(code + rationale)


func check(holds: bool, about: Variant = "") -> void:
	checks += 1
	if not holds and failures.size() < 10:
		var callers := get_stack().filter(func(frame: Dictionary) -> bool: return not "suite" in frame["source"])
		failures.append("line %s: %s" % [callers[0]["line"] if callers else "?", about])


func same(actual: Variant, wanted: Variant) -> void:
	check(actual == wanted, "%s is not %s" % [actual, wanted])


func near(actual: Variant, wanted: Variant, tolerance := 0.05) -> void:
	var distance: float = absf(actual - wanted) if actual is float else actual.distance_to(wanted)
	check(distance <= tolerance, "%s is not within %s of %s" % [actual, tolerance, wanted])


## Takes the lines with these words out of the log. There must be one.
func logged(words: String) -> void:
	var others := errors.lines.filter(func(line: String) -> bool: return not words in line)
	check(others.size() < errors.lines.size(), "`%s` is not in %s" % [words, errors.lines])
	errors.lines.assign(others)


func warns(node: Node, words: String) -> void:
	var problems: PackedStringArray = node.call("get_problems")
	check(words in "\n".join(problems), "`%s` is not in %s" % [words, problems])


func frames(count: int) -> void:
	for _frame in count:
		await get_tree().process_frame


func run(world: Node, ticks: int) -> void:
	for _tick in ticks:
		world.call("step")


func with(object: Object, properties: Dictionary) -> Variant:
	for property: String in properties:
		check(property in object, "%s has no %s" % [object, property])
		object.set(property, properties[property])
	return object


func add(parent: Node, node: Node, properties := {}) -> Variant:
	parent.add_child(with(node, properties))
	return node


## The arguments of each emission from now on.
func record(source: Signal) -> Array[Array]:
	var calls: Array[Array] = []
	source.connect(func(...arguments: Array) -> void: calls.append(arguments))
	return calls


func body(parent: Node, shape: Resource, at: Variant, kind: Node = null) -> Variant:
	var is_3d := shape is Shape3D
	if kind == null:
		kind = StaticBody3D.new() as Node if is_3d else StaticBody2D.new()
	var holder: Node = CollisionShape3D.new() as Node if is_3d else CollisionShape2D.new()
	add(kind, holder, {"shape": shape, "name": "Shape"})
	return add(parent, kind, {"position": at})


func box(parent: Node, size: Variant, at: Variant, kind: Node = null) -> Variant:
	var shape: Resource = BoxShape3D.new() as Resource if size is Vector3 else RectangleShape2D.new()
	return body(parent, with(shape, {"size": size}), at, kind)


## A world that the test steps, with a floor whose top is at 0.
func floored_3d() -> SurefootWorld3D:
	var world: SurefootWorld3D = add(self, SurefootWorld3D.new(), {"auto_step": false})
	box(world, Vector3(200, 1, 200), Vector3(0, -0.5, 0))
	return world


func floored_2d() -> SurefootWorld2D:
	var world: SurefootWorld2D = add(self, SurefootWorld2D.new(), {"auto_step": false})
	box(world, Vector2(4000, 20), Vector2(0, 10))
	return world


func walker(world: Node, controller: Node = null, at := Vector3.ZERO) -> SurefootCharacter3D:
	var character := SurefootCharacter3D.new()
	character.add_child(controller if controller else SurefootFirstPerson.new())
	return add(world, character, {"position": at})


func walker_2d(world: Node, controller: Node, at := Vector2(0, -12.1)) -> SurefootCharacter2D:
	var character := SurefootCharacter2D.new()
	character.add_child(controller)
	return add(world, character, {"position": at})


func script(source: String) -> GDScript:
	var made := GDScript.new()
	made.source_code = source
	same(made.reload(), OK)
	return made
