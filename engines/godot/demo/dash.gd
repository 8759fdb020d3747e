extends SurefootMode
## A burst along the view, from the ground.

const ELAPSED := 0

@export var speed := 18.0
@export var seconds := 0.2


func _should_enter(motor: SurefootMotor) -> bool:
	return motor.is_pressed(Surefoot.ABILITY) and motor.is_on_floor()


func _enter(motor: SurefootMotor) -> void:
	motor.velocity = Vector3.UP.cross(motor.get_look().x) * speed


func _step(motor: SurefootMotor) -> bool:
	motor.set_data(ELAPSED, motor.get_data(ELAPSED) + motor.get_delta())
	motor.move(motor.get_gravity())
	return motor.get_data(ELAPSED) < seconds
