-- a matrix product, with tiles in shared memory and without
local n = param("n", { tiny = 100, small = 256, medium = 512, large = 512 })
local tile = param("tile", 16, { min = 1, max = 32, tuning = true })

-- A shape is { width, height }, so an element is (column, row).
local a = buffer("a", "float", { n, n }, random(-1, 1))
local b = buffer("b", "float", { n, n }, random(-1, 1))
local c = buffer("c", "float", { n, n })

variant("tiled", function()
  pass {
    read = { a, b },
    write = c,
    constants = { N = n, TILE = tile },
    group = { tile, tile },
    shared = { a_tile = "float", b_tile = "float" },
    source = [[
      KERNEL {
          float sum = 0.0f;
          for (int start = 0; start < N; start += TILE) {
              int x = start + local_x, y = start + local_y, own = local_y * TILE + local_x;
              a_tile[own] = x < N && global_y < N ? a_at(x, global_y) : 0.0f;
              b_tile[own] = y < N && global_x < N ? b_at(global_x, y) : 0.0f;
              barrier();
              for (int k = 0; k < TILE; k++)
                  sum += a_tile[local_y * TILE + k] * b_tile[k * TILE + local_x];
              barrier();
          }
          // Whole groups run, so some invocations lie past the edge.
          if (global_x < N && global_y < N)
              c_put(sum);
      }
    ]],
  }
end)

variant("plain", function()
  pass {
    read = { a, b },
    write = c,
    constants = { N = n },
    source = [[
      KERNEL {
          float sum = 0.0f;
          for (int k = 0; k < N; k++)
              sum += a_at(k, global_y) * b_at(global_x, k);
          c_put(sum);
      }
    ]],
  }
end)

-- The terms cancel, so the error follows their number and not the size of the sum.
check(c, function(x, y)
  local sum = 0
  for k = 0, n - 1 do
    sum = sum + a(k, y) * b(x, k)
  end
  return sum
end, { absolute = n * 1e-6, parallel = true })

work(2 * n ^ 3, "op")
