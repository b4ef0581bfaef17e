-- Over the first drop, the recipe's own spawns give way to a trail that swings wider and wider.
region({ name = "helix", from = "13:1", to = "21:1", density = 0 }, function()
  cue("helix")
  local width = curve { { "1:1", 0.1 }, { "9:1", 0.35 } }
  for step = 0, 63 do
    local x = 0.5 + width() * math.sin(step * math.pi / 8)
    spawn(step % 8 == 4 and "gem" or "shard", x)
    if step % 8 == 4 then spawn("asteroid", 1 - x + random(-0.04, 0.04), { movable = true }) end
    wait("1/2")
  end
end)
