-- Takes from Lua's libraries whatever reaches outside, and replaces whatever could vary between runs.
local host = ...
local raw_next, raw_tostring, raw_format, raw_setmetatable = next, tostring, string.format, setmetatable
local raw_sort = table.sort

dofile, loadfile, load, collectgarbage, warn, string.dump = nil, nil, nil, nil, nil, nil

local ranks = { number = 1, string = 2, boolean = 3 }

local function key_before(a, b)
  if type(a) ~= type(b) then return ranks[type(a)] < ranks[type(b)] end
  if type(a) == "boolean" then return b and not a end
  return a < b
end

local function checked(key)
  return ranks[type(key)] and key or key ~= false and error("only tables keyed by numbers, text and booleans have an order", 0)
end

function pairs(subject)
  local keys, at = {}, 0
  for key in raw_next, subject do keys[#keys + 1] = checked(key) end
  raw_sort(keys, key_before)
  return function()
    repeat at = at + 1 until keys[at] == nil or subject[keys[at]] ~= nil
    if keys[at] ~= nil then return keys[at], subject[keys[at]] end
  end
end

function next(subject, after)
  local found
  for key in raw_next, subject do
    checked(key)
    if (after == nil or key_before(after, key)) and (found == nil or key_before(key, found)) then found = key end
  end
  if found == nil then return nil end
  return found, subject[found]
end

-- A stable merge sort. Lua's own picks its pivots by the clock.
function table.sort(list, before)
  before = before or function(a, b) return a < b end
  local count, width = #list, 1
  while width < count do
    local from = table.move(list, 1, count, 1, {})
    for low = 1, count, 2 * width do
      local left, right, middle, high = low, low + width, low + width, math.min(low + 2 * width - 1, count)
      for at = low, high do
        if right <= high and (left >= middle or before(from[right], from[left])) then
          list[at], right = from[right], right + 1
        else
          list[at], left = from[left], left + 1
        end
      end
    end
    width = 2 * width
  end
end

-- No addresses.
function tostring(value)
  local meta = getmetatable(value)
  if ranks[type(value)] or value == nil or (type(meta) == "table" and rawget(meta, "__tostring")) then
    return raw_tostring(value)
  end
  return type(value)
end

function string.format(pattern, ...)
  if string.find(string.gsub(pattern, "%%%%", ""), "%%[-%d]*p") then error("%p is not available", 0) end
  local values = table.pack(...)
  for i = 1, values.n do
    if not ranks[type(values[i])] then values[i] = tostring(values[i]) end
  end
  return raw_format(pattern, table.unpack(values, 1, values.n))
end

function setmetatable(subject, meta)
  if type(meta) == "table" and (rawget(meta, "__gc") or rawget(meta, "__mode")) then
    error("__gc and __mode are not available", 0)
  end
  return raw_setmetatable(subject, meta)
end

local printed = 0
function print(...)
  local words = table.pack(...)
  for i = 1, words.n do words[i] = tostring(words[i]) end
  printed = printed + 1
  if printed <= 200 then host.say(table.concat(words, "\t")) end
end

-- Series in place of the C library's functions, whose last bits differ between machines.
local LN2 = 0.6931471805599453

function math.sin(angle)
  local x = (angle + math.pi) % (2 * math.pi) - math.pi
  local sum = 1
  for n = 27, 3, -2 do sum = 1 - sum * x * x / (n * (n - 1)) end
  return sum * x
end

function math.cos(angle) return math.sin(angle + math.pi / 2) end
function math.tan(angle) return math.sin(angle) / math.cos(angle) end

function math.exp(x)
  local doublings = x // LN2
  local sum = 1
  for n = 18, 1, -1 do sum = 1 + sum * (x - doublings * LN2) / n end
  return sum * 2.0 ^ doublings
end

function math.log(x, base)
  if x <= 0 then return x == 0 and -math.huge or 0 / 0 end
  return host.octaves(x) * LN2 / (base and math.log(base) or 1)
end

math.asin, math.acos, math.atan, math.randomseed = nil, nil, nil, nil
