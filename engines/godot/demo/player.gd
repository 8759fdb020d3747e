extends SurefootCharacter3D
## A player. Its controllers move it, and then its own step shoots and respawns.

signal fired(client: int, tick: int, seen: int, eye: Vector3, aim: Vector3)

const RELOAD_TICKS := 20
const EYE_DEPTH := 0.15
const RESPAWN := Vector3(0, 1, 8)
const SHOT := 0

var reload := 0
var colour := Color.WHITE:
	set = _set_colour


func _net_declare(schema: SurefootSchema) -> void:
	schema.add_uint("reload", 8).owner_only()
	schema.add_color("colour").within(0.0, 1.0).bits(6)


func _net_step(step: SurefootStep) -> void:
	reload = maxi(reload - 1, 0)
	if step.is_held(Surefoot.FIRE) and reload == 0:
		reload = RELOAD_TICKS
		var eye := position + Vector3.UP * (get_height() - EYE_DEPTH)
		var seen: int = step.input["seen"]
		step.once(SHOT, fired.emit.bind(step.client, step.tick, seen, eye, -get_look().z))
	if position.y < -10.0:
		velocity = Vector3.ZERO
		teleport(RESPAWN)


func _process(_delta: float) -> void:
	var model: Node3D = $Model
	model.scale.y = get_height() / 1.8


func _set_colour(value: Color) -> void:
	colour = value
	var body: MeshInstance3D = $Model/Body
	var material: StandardMaterial3D = body.material_override
	material.albedo_color = value
