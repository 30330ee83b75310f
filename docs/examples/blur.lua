-- a Gaussian blur of a PNG, in two passes
local radius = param("radius", 6, { min = 1, max = 64, help = "in pixels" })
local falloff = 2 / (radius * radius)

local photo = buffer("photo", "vec4", "rings.png")
local across = buffer("across", "vec4", photo.shape)
local blurred = buffer("blurred", "vec4", photo.shape)

local function blur(from, to, dx, dy)
  pass {
    read = { from = from },
    write = { to = to },
    constants = { RADIUS = radius, WIDTH = photo.width, HEIGHT = photo.height },
    values = { along = ivec2(dx, dy), falloff = falloff },
    source = [[
      KERNEL {
          vec4 sum = vec4(0.0f, 0.0f, 0.0f, 0.0f);
          float weights = 0.0f;
          for (int i = -RADIUS; i <= RADIUS; i++) {
              float weight = exp(-falloff * float(i * i));
              sum = sum + weight * from_at(clamp(global_x + i * along.x, 0, WIDTH - 1),
                                           clamp(global_y + i * along.y, 0, HEIGHT - 1));
              weights += weight;
          }
          to_put(sum / weights);
      }
    ]],
  }
end

blur(photo, across, 1, 0)
blur(across, blurred, 0, 1)

-- The reference takes one pass over the whole square.
check(blurred, function(x, y)
  local r, g, b, a, weights = 0, 0, 0, 0, 0
  for j = -radius, radius do
    local row = math.max(0, math.min(y + j, photo.height - 1))
    for i = -radius, radius do
      local weight = math.exp(-falloff * (i * i + j * j))
      local pr, pg, pb, pa = photo(math.max(0, math.min(x + i, photo.width - 1)), row)
      r, g, b, a = r + weight * pr, g + weight * pg, b + weight * pb, a + weight * pa
      weights = weights + weight
    end
  end
  return r / weights, g / weights, b / weights, a / weights
end, { absolute = 1e-5, parallel = true })

save(blurred, "blurred.png")
work(photo.count, "pixel")
