extends SurefootCharacter3D
## The player of `examples/rust_server.rs`.

var ammo := 0
var title := ""


func _net_declare(schema: SurefootSchema) -> void:
	schema.add_uint("ammo", 16).bits(9).owner_only()
	schema.add_string("title", 16)


func _net_step(step: SurefootStep) -> void:
	if step.input["shot"] != 0:
		ammo -= 1
