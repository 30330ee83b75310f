-- `gpuvet pixel` puts `snippet`, `width` and `height` before this.
local function rename(text, from, to)
  return (text:gsub("%f[%w_]" .. from .. "%f[^%w_]", to))
end

local text = snippet:gsub("#version[^\n]*", "")
for _, storage in ipairs { "varying", "in" } do
  text = text:gsub("%f[%w_]" .. storage .. " +vec2 +texcoords *;", "")
end
for _, name in ipairs { "gl_FragColor", "gl_FragCoord", "main", "real", "saturate", "atan2" } do
  text = rename(text, name, name:gsub("^gl_", "") .. "_")
end
local whole = text:find("void%s+main_%s*%(")

pass {
  write = image("vet_picture", "rgba8", { width, height }),
  constants = { vet_size = vec2(width, height) },
  source = table.concat({
    "vec2 texcoords; vec4 FragCoord_, FragColor_;",
    whole and "" or "void main_() {",
    "#line 1",
    text,
    whole and "" or "}",
    [[KERNEL {
        FragCoord_ = vec4(float(global_x) + 0.5, vet_size.y - 0.5 - float(global_y), 0.5, 1.0);
        texcoords = FragCoord_.xy / vet_size;
        FragColor_ = vec4(0.0, 0.0, 0.0, 1.0);
        main_();
        vet_picture_put(FragColor_);
    }]],
  }, "\n"),
}
work(width * height, "pixel")
