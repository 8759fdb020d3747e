-- Remembers a press of jump for a moment, so that one made just before landing still counts.

local character = require("game.character") --[[@as surefoot.Character]]
local input = require("game.input")

local GRACE_SECONDS = 0.1
local JUMP_SPEED = 6

---@class JumpBuffer
---@field entity_id surefoot.EntityId
---@field press_age number Seconds since the press that is waiting.
local JumpBuffer = {}

function JumpBuffer:on_create()
    self.press_age = math.huge
end

function JumpBuffer:on_update()
    if input.pressed("jump") then
        self.press_age = 0
    end
end

---@param fixed_dt number
function JumpBuffer:on_fixed_update(fixed_dt)
    local state = self.press_age <= GRACE_SECONDS and character.state(self.entity_id)
    local has_jumped = state and state.grounded and character.jump(self.entity_id, JUMP_SPEED)
    self.press_age = has_jumped and math.huge or self.press_age + fixed_dt
end

return JumpBuffer
