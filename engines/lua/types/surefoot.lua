---@meta
-- For the Lua language server. A host chooses the modules' names, so cast them:
-- local character = require("game.character") --[[@as surefoot.Character]]

---@alias surefoot.EntityId integer|string

---@class surefoot.State
---@field grounded boolean Whether it stands on anything.
---@field velocity number[] X, Y and, in 3D, Z, from index 1. On the ground it is relative to that ground.
---@field ground_entity surefoot.EntityId? What it stands on: another character, or a solid that the host has named.

---@class surefoot.State2d: surefoot.State
---@field on_wall boolean Whether it met a wall in the last tick.
---@field on_ceiling boolean Whether it met a ceiling in the last tick.

---@class surefoot.TriggerEvent
---@field entity surefoot.EntityId? The trigger, if the host has named that solid.
---@field phase "enter"|"stay"|"exit"

---@class surefoot.Character
local Character = {}

---Sets the velocity that it wants, until the next call. Gravity and jumps own Y.
---@param id surefoot.EntityId
---@param vx number
---@param vy number
---@param vz number
---@return boolean accepted False if the entity has no controller.
function Character.set_velocity(id, vx, vy, vz) end

---Queues a jump for the next tick, which drops it unless the character is on the ground.
---@param id surefoot.EntityId
---@param speed number Upwards.
---@return boolean queued False if the entity has no controller, or the speed is not above 0.
function Character.jump(id, speed) end

---@param id surefoot.EntityId
---@return surefoot.State? state Nil if the entity has no controller.
---@nodiscard
function Character.state(id) end

---The triggers that it entered, stayed in or left in the last tick.
---@param id surefoot.EntityId
---@return surefoot.TriggerEvent[]? events Nil if the entity has no controller.
---@nodiscard
function Character.triggers(id) end

---@class surefoot.Character2d
local Character2d = {}

---Sets the velocity that it wants, until the next call. A platformer leaves Y to gravity and jumps.
---@param id surefoot.EntityId
---@param vx number
---@param vy number
---@return boolean accepted False if the entity has no controller.
function Character2d.set_velocity(id, vx, vy) end

---Queues a platformer's jump for the next tick.
---@param id surefoot.EntityId
---@param speed number Upwards, and positive whichever way Y points.
---@return boolean queued False if the entity is no platformer, or the speed is not above 0.
function Character2d.jump(id, speed) end

---@param id surefoot.EntityId
---@return surefoot.State2d? state Nil if the entity has no controller.
---@nodiscard
function Character2d.state(id) end
