-- Each method of directory.Shared, as one atomic step. ARGV is the method, the lease in milliseconds, and its arguments.
-- KEYS[1] is the prefix of every key:
--   nodes      a set of ids
--   node:ID    a hash of the node's JSON, its serial and its rooms. It expires with the lease
--   names      a hash from name to node
--   held:ID    a set of the names that the node has taken
--   placed:ID  a sorted set of placements, by when they stop counting
local prefix, method, lease = KEYS[1], ARGV[1], tonumber(ARGV[2])
local nodes, names = prefix .. "nodes", prefix .. "names"
local lapsed = redis.error_reply("LAPSED the node has no lease")

local function alive(node)
  return redis.call("EXISTS", prefix .. "node:" .. node) == 1
end

local function holder(name)
  local node = redis.call("HGET", names, name)
  return node and alive(node) and node or ""
end

local function take(node, name)
  redis.call("HSET", names, name, node)
  redis.call("SADD", prefix .. "held:" .. node, name)
end

local function free(node, name)
  if redis.call("HGET", names, name) == node then redis.call("HDEL", names, name) end
  redis.call("SREM", prefix .. "held:" .. node, name)
end

local function forget(node)
  for _, name in ipairs(redis.call("SMEMBERS", prefix .. "held:" .. node)) do free(node, name) end
  redis.call("DEL", prefix .. "node:" .. node, prefix .. "placed:" .. node)
  redis.call("SREM", nodes, node)
end

local methods = {}

-- The held, freed and arrived follow the other arguments, each marked by its first byte.
function methods.renew(node, json, rooms, serial, whole)
  local key = prefix .. "node:" .. node
  if whole == "1" then
    forget(node)
  elseif tonumber(redis.call("HGET", key, "serial")) ~= serial - 1 then
    return lapsed
  end
  redis.call("HSET", key, "json", json, "rooms", rooms, "serial", serial)
  redis.call("PEXPIRE", key, lease)
  redis.call("SADD", nodes, node)
  for i = 8, #ARGV do
    local mark, name = ARGV[i]:sub(1, 1), ARGV[i]:sub(2)
    if mark == "-" then
      free(node, name)
    elseif mark == "=" then
      redis.call("ZREM", prefix .. "placed:" .. node, name)
    elseif holder(name) == "" then
      take(node, name)
    end
  end
  local living = {}
  for _, id in ipairs(redis.call("SMEMBERS", nodes)) do
    local found = redis.call("HGET", prefix .. "node:" .. id, "json")
    if found then living[#living + 1] = found else forget(id) end
  end
  return living
end

function methods.leave(node)
  forget(node)
  return ""
end

function methods.holder(asker, name)
  return alive(asker) and holder(name) or lapsed
end

function methods.claim(node, name, force)
  if not alive(node) then return lapsed end
  local before = holder(name)
  if before == "" or force == "1" then take(node, name) end
  return before
end

-- The nodes to choose among follow the placement.
function methods.place(placement)
  local time = redis.call("TIME")
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  local best, fewest = "", math.huge
  for i = 4, #ARGV do
    local rooms, placed = redis.call("HGET", prefix .. "node:" .. ARGV[i], "rooms"), prefix .. "placed:" .. ARGV[i]
    redis.call("ZREMRANGEBYSCORE", placed, 0, now)
    local load = rooms and rooms + redis.call("ZCARD", placed) or math.huge
    if load < fewest then best, fewest = ARGV[i], load end
  end
  if best ~= "" then redis.call("ZADD", prefix .. "placed:" .. best, now + lease, placement) end
  return best
end

return methods[method](unpack(ARGV, 3, 7))
