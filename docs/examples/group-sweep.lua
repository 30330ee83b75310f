-- sums of rows, a group for each: try --set group=16..512:x2
local rows = param("rows", 2048, { min = 1 })
local length = param("length", 1000, { min = 1 })
local group = param("group", 64, { min = 1, tuning = true, help = "a power of two" })
assert(group & (group - 1) == 0, "group must be a power of two")

local terms = buffer("terms", "int", { length, rows }, random(-1000, 1000))
local sums = buffer("sums", "int", rows)

pass {
  read = terms,
  write = sums,
  constants = { LENGTH = length },
  group = group,
  over = rows * group,
  shared = { parts = "int" },
  source = [[
    KERNEL {
        int sum = 0;
        for (int i = local_x; i < LENGTH; i += GROUP_X)
            sum += terms_at(i, group_x);
        parts[local_x] = sum;
        for (int stride = GROUP_X / 2; stride > 0; stride /= 2) {
            barrier();
            if (local_x < stride)
                parts[local_x] += parts[local_x + stride];
        }
        if (local_x == 0)
            sums_at(group_x) = parts[0];
    }
  ]],
}

check(sums, function(row)
  local sum = 0
  for i = 0, length - 1 do
    sum = sum + terms(i, row)
  end
  return sum
end)

work(4 * terms.count, "B")
