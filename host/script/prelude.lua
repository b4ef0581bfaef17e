-- The functions of docs/scripts.md, and the scheduler that runs a script's coroutines in order of time.
local host, script = ...
local create, resume, yield, running, status = coroutine.create, coroutine.resume, coroutine.yield, coroutine.running, coroutine.status

local EPSILON, EARLIEST_SPAWN, DEEPEST_REGION = 1e-6, 0.05, 32

local waiting = {} -- tasks; the next to run is last
local task         -- the one that is running

local function schedule(next_task)
  local at = #waiting + 1
  while at > 1 and waiting[at - 1].time <= next_task.time do at = at - 1 end
  table.insert(waiting, at, next_task)
end

local function launch(body, place, time)
  if type(body) ~= "function" then error("expected a function to run", 0) end
  place.tasks = place.tasks + 1
  schedule { thread = create(body), place = place, time = time, draws = 0, number = place.tasks }
end

local function copy(source)
  local result = {}
  for key, value in pairs(source or {}) do result[key] = value end
  return result
end

local function seconds_of(time)
  if time == nil then return task.time end
  return (host.resolve(time, task.place.start))
end

seed, difficulty = host.seed, host.difficulty

analysis = setmetatable({}, {
  __index = function(cache, key)
    cache[key] = host.analysis(key)
    return rawget(cache, key)
  end,
})

function now() return task.time end
function seconds(time) return seconds_of(time) end
function intensity(time) return host.intensity(time or task.time) end

function position(time)
  local _, bar, beat = host.beats(time or task.time)
  return bar, beat
end

local function sleep_until(time)
  if running() ~= task.thread then error("wait works in the script and its regions, not in a coroutine of its own", 0) end
  if time > task.time + EPSILON then
    task.time, task.draws = time, 0
    yield()
  end
end

function wait(time)
  local count, _, _, next_bar = host.beats(task.time)
  if time == nil or time == "beat" then return sleep_until(host.seconds(count // 1 + 1)) end
  if time == "bar" then return sleep_until(host.seconds(next_bar)) end
  local at, amount, unit = host.resolve(time, task.place.start)
  if amount < 0 then error("that time has already passed", 0) end
  if unit == "position" and at < task.time - 1e-3 then
    error('that time has already passed: "' .. time .. '" is a bar and a beat, and minutes are written as "1m30s"', 0)
  end
  sleep_until(unit == "seconds" and task.time + amount or unit == "beats" and host.seconds(count + amount) or at)
end

function wait_for(event)
  sleep_until(type(event) == "table" and (event.time or event.start) or event)
end

function start(body) launch(body, task.place, task.time) end

function region(options, body)
  options = type(options) == "table" and copy(options) or { name = options }
  if body and (options.section or options["repeat"]) then
    error('a region with a function cannot have "section" or "repeat"; loop over analysis.sections, or call it again', 0)
  end
  local wanted = options.only == nil
  for _, name in ipairs(type(options.only) == "table" and options.only or { options.only }) do
    wanted = wanted or tostring(name):lower() == difficulty
  end
  local parent = task.place
  local place = { name = options.name, start = seconds_of(options.from), depth = parent.depth + 1, tasks = 0 }
  place.finish = math.min(options.to and seconds_of(options.to) or parent.finish, parent.finish)
  if place.depth > DEEPEST_REGION then error("regions nest deeper than the limit of " .. DEEPEST_REGION, 0) end
  if place.start >= place.finish then return end
  options.from, options.to = math.max(place.start, 0), place.finish
  host.emit("region", options)
  place.key = parent.key .. "/" .. place.name
  if body and wanted then launch(body, place, place.start) end
end

local function put_spawn(options)
  options.at = seconds_of(options.at)
  if options.at < EARLIEST_SPAWN or options.at > host.duration then
    error(string.format("a spawn at %.2f s is outside the track, or too early to be seen; wait first, until %g s or later", options.at, EARLIEST_SPAWN), 0)
  end
  options.cause = { rule = task.place.name, source = "script" }
  host.emit("spawn", options)
end

function spawn(prototype, x, options)
  if host.game == "keys" then error("a chart has no prototypes; place its notes with press(lane)", 0) end
  if host.game == "events" then error("a level of events has no spawns; use cue(name)", 0) end
  if type(prototype) ~= "string" or type(x) ~= "number" then error("spawn takes a prototype's name and an x from 0 to 1", 0) end
  options = copy(options)
  options.spawn, options.x = prototype, x
  put_spawn(options)
end

function press(lane, options)
  if host.game ~= "keys" then error('press is for the game "keys", and this recipe is for "' .. host.game .. '"', 0) end
  if type(lane) ~= "number" then error("press takes a lane, from 0 at the left", 0) end
  options = copy(options)
  options.lane = lane
  put_spawn(options)
end

function cue(name, options)
  options = copy(options)
  options.name, options.at = name, seconds_of(options.at)
  host.emit("cue", options)
end

local easings = {
  linear = function(u) return u end,
  smoothstep = function(u) return u * u * (3 - 2 * u) end,
  smootherstep = function(u) return u * u * u * (u * (6 * u - 15) + 10) end,
  step = function() return 0 end,
}

function curve(points, ease)
  local shape, times = easings[ease or "linear"], {}
  if not shape then error('the easing must be "linear", "smoothstep", "smootherstep" or "step"', 0) end
  for i, point in ipairs(points) do times[i] = seconds_of(point[1]) end
  if #times == 0 then error("a curve needs points, as {{time, value}, ...}", 0) end
  return function(time)
    time = time or task.time
    local after = 1
    while after <= #times and times[after] <= time + EPSILON do after = after + 1 end
    if after == 1 or after > #times then return points[math.max(after - 1, 1)][2] end
    local from, to = points[after - 1][2], points[after][2]
    return from + (to - from) * shape((time - times[after - 1]) / (times[after] - times[after - 1]))
  end
end

-- Keyed by region and time, so that an edit elsewhere in the script changes nothing here.
function random(low, high)
  task.draws = task.draws + 1
  local share = host.random(string.format("%s %d %.3f", task.place.key, task.number, task.time), task.draws)
  if not low then return share end
  if not high then low, high = 1, low end
  if math.type(low) == "integer" and math.type(high) == "integer" then return low + math.floor(share * (high - low + 1)) end
  return low + share * (high - low)
end
math.random = random

local function fail(problem, thread)
  local message = tostring(problem):gsub("^prelude:%d+: ", "")
  local line, rest = message:match("^script:(%d+): (.*)")
  line = line or thread and host.line(thread)
  error(host.name .. (line and line ~= 0 and ":" .. line or "") .. ": " .. (rest or message), 0)
end

if type(script) ~= "function" then fail(script) end
launch(script, { name = "script", key = "", start = 0, finish = host.duration, depth = 0, tasks = 0 }, 0)
while #waiting > 0 do
  task = table.remove(waiting)
  if task.time < task.place.finish - EPSILON then
    local ok, problem = resume(task.thread)
    if not ok then fail(problem, task.thread) end
    if status(task.thread) ~= "dead" then schedule(task) end
  end
end
