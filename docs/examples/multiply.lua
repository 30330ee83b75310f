-- multiply by a named factor
local n = param("n", 1 << 20)
local factor = param("factor", 2.5)

local x = buffer("x", "float", n, random(-1, 1))
local y = buffer("y", "float", n)

pass {
  source = "KERNEL { y_put(factor * x_at(global_x)); }",
  read = x,
  write = y,
  values = { factor = factor },
}

check(y, function(i) return factor * x(i) end, { ulp = 2 })
work(8 * n, "B")
