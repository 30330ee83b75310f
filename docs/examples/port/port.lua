-- an OpenCL kernel, and its ports to CUDA and GLSL held against it
local n = param("n", 1 << 20, { min = 1 })

local x = buffer("x", "float", n, random(-4, 4))
local y = buffer("y", "float", n)

for _, port in ipairs { { "opencl", "cl" }, { "cuda", "cu" }, { "glsl", "comp" } } do
  variant(port[1], function()
    pass {
      file = "smooth." .. port[2],
      read = x,
      write = y,
      values = { n = n, weight = 0.25 },
      group = 64,
    }
  end)
end

check(y, target("opencl"), { absolute = 2e-6 })
work(8 * n, "B")
