-- Runs and jumps in a side view, and says when it reaches a wall. Speeds are in pixels a second.

local character = require("game.character") --[[@as surefoot.Character2d]]
local input = require("game.input")

local RUN_SPEED = 120
local JUMP_SPEED = 340

---@class Runner
---@field entity_id surefoot.EntityId
---@field was_on_wall boolean?
local Runner = {}

-- The module holds a velocity and queues a jump until the next tick, so a frame can ask for both.
function Runner:on_update()
    local x = input.vector("move")
    character.set_velocity(self.entity_id, RUN_SPEED * x, 0)
    if input.pressed("jump") then
        character.jump(self.entity_id, JUMP_SPEED)
    end
end

function Runner:on_fixed_update()
    local state = character.state(self.entity_id)
    if state and state.on_wall and not self.was_on_wall then
        print(self.entity_id .. " reaches a wall")
    end
    self.was_on_wall = state and state.on_wall
end

return Runner
