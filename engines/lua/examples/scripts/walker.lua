-- Walks where the stick points, jumps from the ground, and says what it stands on.

local character = require("game.character") --[[@as surefoot.Character]]
local input = require("game.input")

local WALK_SPEED = 3.5
local JUMP_SPEED = 6

---@class Walker
---@field entity_id surefoot.EntityId
---@field wants_jump boolean?
---@field underfoot surefoot.EntityId?
local Walker = {}

-- Several frames can pass between two ticks, so a press is kept until the next.
function Walker:on_update()
    if input.pressed("jump") then
        self.wants_jump = true
    end
end

function Walker:on_fixed_update()
    local id = self.entity_id
    local x, z = input.vector("move")
    character.set_velocity(id, WALK_SPEED * x, 0, WALK_SPEED * z)
    if self.wants_jump then
        self.wants_jump = false
        character.jump(id, JUMP_SPEED) -- In the air, the next step drops it.
    end

    local state = character.state(id)
    if state and state.ground_entity and state.ground_entity ~= self.underfoot then
        self.underfoot = state.ground_entity
        print(("%s stands on the %s"):format(id, self.underfoot))
    end
end

return Walker
