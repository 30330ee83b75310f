// The half of the webgl backend that runs in the browser. Its value is the object whose methods the
// worker calls. Those take and give plain data, know things by number, and throw texts.
(() => {
  'use strict';

  const gl = new OffscreenCanvas(1, 1).getContext('webgl2', { antialias: false, depth: false });
  if (!gl) throw 'the browser has no WebGL 2 with this renderer';
  if (!gl.getExtension('EXT_color_buffer_float')) throw 'WebGL cannot draw to floats here';
  const filtersFloats = gl.getExtension('OES_texture_float_linear') !== null;
  const timer = gl.getExtension('EXT_disjoint_timer_query_webgl2');
  const drawn = gl.createFramebuffer();
  const read = gl.createFramebuffer();
  const things = new Map(); // memories and programs
  let lastId = 0;
  gl.disable(gl.DITHER);

  function keep(thing) {
    things.set(++lastId, thing);
    return lastId;
  }

  function check(doing) {
    const code = gl.getError();
    if (gl.isContextLost()) throw `${doing}: the WebGL context is lost`;
    if (code === gl.NO_ERROR) return;
    const names = Object.keys(WebGL2RenderingContext);
    throw `${doing}: GL_${names.find((name) => WebGL2RenderingContext[name] === code)}`;
  }

  // Memory. On the host's side it is `bytes`, and on the device a `texture`.

  const kinds = {
    float: { suffix: '32F', type: gl.FLOAT, View: Float32Array, uniform: 'f' },
    int: { suffix: '32I', type: gl.INT, View: Int32Array, uniform: 'i', whole: true },
    uint: { suffix: '32UI', type: gl.UNSIGNED_INT, View: Uint32Array, uniform: 'ui', whole: true },
    unorm: { suffix: '8', type: gl.UNSIGNED_BYTE, View: Uint8Array },
  };

  function formatOf(kind, channels) {
    const name = { 1: 'RED', 2: 'RG', 4: 'RGBA' }[channels];
    return gl[kind.whole ? `${name}_INTEGER` : name];
  }

  function createTexture({ kind, channels, width, height }) {
    const texture = gl.createTexture();
    const internal = gl['RGBA'.slice(0, channels) + kind.suffix];
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, internal, width, height);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    return texture;
  }

  function attach(target, textures) {
    gl.bindFramebuffer(target, target === gl.READ_FRAMEBUFFER ? read : drawn);
    const points = textures.map((_, i) => gl.COLOR_ATTACHMENT0 + i);
    points.forEach((at, i) => gl.framebufferTexture2D(target, at, gl.TEXTURE_2D, textures[i], 0));
    if (target === gl.DRAW_FRAMEBUFFER) gl.drawBuffers(points);
  }

  function withAttached(target, textures, action) {
    attach(target, textures);
    action();
    attach(target, textures.map(() => null));
  }

  function blit(to, from, [x, y, width, height]) {
    const corners = [x, y, x + width, y + height];
    withAttached(gl.READ_FRAMEBUFFER, [from], () =>
      withAttached(gl.DRAW_FRAMEBUFFER, [to], () =>
        gl.blitFramebuffer(...corners, ...corners, gl.COLOR_BUFFER_BIT, gl.NEAREST)));
  }

  // Cuts a texture's bytes from `offset` into parts of rows and runs of whole rows. Each comes with
  // its share of `bytes`.
  function* rectangles(memory, offset, bytes) {
    const { View } = memory.kind;
    const texelBytes = memory.channels * View.BYTES_PER_ELEMENT;
    for (let done = 0; done < bytes.length;) {
      const first = (offset + done) / texelBytes;
      const left = (bytes.length - done) / texelBytes;
      const x = first % memory.width;
      const width = Math.min(left, memory.width - x);
      const height = width === memory.width ? Math.floor(left / width) : 1;
      const data = new View(bytes.buffer, bytes.byteOffset + done, width * height * memory.channels);
      yield [[x, Math.floor(first / memory.width), width, height], data];
      done += data.byteLength;
    }
  }

  function upload(memory, offset, bytes) {
    const format = formatOf(memory.kind, memory.channels);
    gl.bindTexture(gl.TEXTURE_2D, memory.texture);
    for (const [area, data] of rectangles(memory, offset, bytes))
      gl.texSubImage2D(gl.TEXTURE_2D, 0, ...area, format, memory.kind.type, data);
  }

  // Only four channels can always be read. They are moved as integers, which keeps a NaN's bits.
  function readWidened({ kind, channels }, area, data) {
    const texels = data.length / channels;
    const wide = new Uint32Array(4 * texels);
    const narrow = new Uint32Array(data.buffer, data.byteOffset, data.length);
    gl.readPixels(...area, formatOf(kind, 4), kind.type, new kind.View(wide.buffer));
    for (let texel = 0; texel < texels; texel++)
      for (let i = 0; i < channels; i++) narrow[texel * channels + i] = wide[4 * texel + i];
  }

  function download(memory, offset, bytes) {
    const format = formatOf(memory.kind, memory.channels);
    withAttached(gl.READ_FRAMEBUFFER, [memory.texture], () => {
      memory.readsDirectly ??= memory.channels === 4 ||
        (gl.getParameter(gl.IMPLEMENTATION_COLOR_READ_FORMAT) === format &&
         gl.getParameter(gl.IMPLEMENTATION_COLOR_READ_TYPE) === memory.kind.type);
      for (const [area, data] of rectangles(memory, offset, bytes)) {
        if (memory.readsDirectly) gl.readPixels(...area, format, memory.kind.type, data);
        else readWidened(memory, area, data);
      }
    });
  }

  function copy(command) {
    const to = things.get(command.to);
    const from = things.get(command.from);
    const part = (memory, offset) => memory.bytes.subarray(offset, offset + command.bytes);
    if (!from.texture) return upload(to, command.toOffset, part(from, command.fromOffset));
    if (!to.texture) return download(from, command.fromOffset, part(to, command.toOffset));
    const alike = ['kind', 'channels', 'width', 'height', 'size'].every((key) => to[key] === from[key]);
    if (alike && command.bytes === to.size)
      return blit(to.texture, from.texture, [0, 0, to.width, to.height]);
    const between = new Uint8Array(command.bytes);
    download(from, command.fromOffset, between);
    return upload(to, command.toOffset, between);
  }

  // Programs and draws.

  const samplers = {};
  for (const filter of ['NEAREST', 'LINEAR']) {
    for (const edge of ['CLAMP_TO_EDGE', 'REPEAT']) {
      const sampler = gl.createSampler();
      gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl[filter]);
      gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, gl[filter]);
      gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_S, gl[edge]);
      gl.samplerParameteri(sampler, gl.TEXTURE_WRAP_T, gl[edge]);
      samplers[`${filter} ${edge}`] = sampler;
    }
  }

  function link(handle, stages) {
    for (const [stage, source] of stages) {
      const shader = gl.createShader(stage);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      const compiled = gl.getShaderParameter(shader, gl.COMPILE_STATUS);
      const log = gl.getShaderInfoLog(shader);
      gl.attachShader(handle, shader);
      gl.deleteShader(shader);
      if (!compiled) return `compileShader failed\n${log}`;
    }
    gl.linkProgram(handle);
    if (gl.getProgramParameter(handle, gl.LINK_STATUS)) return null;
    return `linkProgram failed\n${gl.getProgramInfoLog(handle)}`;
  }

  // A texture cannot be read while it is drawn to, so its old values go to its shadow: by trading
  // places if all of it is drawn, else by a copy.
  function moveToShadow(memory, { area, covers }) {
    memory.shadow ??= createTexture(memory);
    if (covers) [memory.texture, memory.shadow] = [memory.shadow, memory.texture];
    else blit(memory.shadow, memory.texture, area);
  }

  function draw(command) {
    const { handle, bindings, uniforms } = things.get(command.program);
    const memories = command.memories.map((id) => things.get(id));
    memories.forEach((memory, i) => {
      if (bindings[i].reads && bindings[i].writes) moveToShadow(memory, command);
    });
    memories.forEach((memory, i) => {
      const { reads, writes, sampler } = bindings[i];
      const source = writes ? memory.shadow : memory.texture;
      gl.activeTexture(gl.TEXTURE0 + i);
      gl.bindTexture(gl.TEXTURE_2D, reads ? source : null);
      gl.bindSampler(i, sampler ? samplers[sampler] : null);
    });
    gl.useProgram(handle);
    uniforms.forEach(({ location, kind }, i) => {
      const words = Uint32Array.from(command.values[i]);
      gl[`uniform${words.length}${kind.uniform}v`](location, new kind.View(words.buffer));
    });
    const outputs = memories.filter((_, i) => bindings[i].writes).map((memory) => memory.texture);
    withAttached(gl.DRAW_FRAMEBUFFER, outputs, () => {
      gl.viewport(...command.area);
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    });
  }

  // Unlike a timeout, a message comes back at once.
  function nextTask() {
    const { port1, port2 } = new MessageChannel();
    return new Promise((resolve) => {
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(null);
    });
  }

  // WebGL tells of fences and queries only between tasks.
  async function until(isDone) {
    while (!gl.isContextLost() && !isDone()) await nextTask();
  }

  // finish() does not wait in a browser. Reading a pixel that is drawn last does, and leaves the
  // processor to a software renderer; the fence then makes sure.
  async function finish() {
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.clear(gl.COLOR_BUFFER_BIT);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    await until(() => gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.SIGNALED);
    gl.deleteSync(fence);
  }

  async function readTimer(query) {
    await until(() => gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE));
    const seconds = 1e-9 * gl.getQueryParameter(query, gl.QUERY_RESULT);
    gl.deleteQuery(query);
    return gl.getParameter(timer.GPU_DISJOINT_EXT) ? null : seconds;
  }

  return {
    describe() {
      const names = gl.getExtension('WEBGL_debug_renderer_info');
      const least = (...keys) => Math.min(...keys.map((key) => gl.getParameter(key)));
      return {
        renderer: gl.getParameter(names.UNMASKED_RENDERER_WEBGL),
        timer: timer !== null,
        filtersFloats,
        textureSize: Math.min(least(gl.MAX_TEXTURE_SIZE), ...gl.getParameter(gl.MAX_VIEWPORT_DIMS)),
        bindings: least(gl.MAX_TEXTURE_IMAGE_UNITS),
        outputs: least(gl.MAX_DRAW_BUFFERS, gl.MAX_COLOR_ATTACHMENTS),
      };
    },

    createBytes: (size) => keep({ bytes: new Uint8Array(size) }),

    createTexture(desc) {
      const memory = { ...desc, kind: kinds[desc.kind] };
      memory.texture = createTexture(memory);
      check('creating a texture');
      return keep(memory);
    },

    createProgram({ vertex, fragment, bindings, uniforms }) {
      const handle = gl.createProgram();
      const refusal = link(handle, [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]);
      if (refusal) gl.deleteProgram(handle);
      check('creating a program');
      if (refusal) throw refusal.replaceAll('\0', '');
      const locate = (name) => gl.getUniformLocation(handle, name);
      gl.useProgram(handle);
      bindings.forEach(({ name }, i) => gl.uniform1i(locate(`vet_buffer_${name}`), i));
      const located = uniforms.map(({ name, kind }) => ({ location: locate(name), kind: kinds[kind] }));
      return keep({ handle, bindings, uniforms: located });
    },

    destroy(id) {
      const { texture, shadow, handle } = things.get(id);
      gl.deleteTexture(texture ?? null);
      gl.deleteTexture(shadow ?? null);
      gl.deleteProgram(handle ?? null);
      things.delete(id);
    },

    write({ id, offset, base64 }) {
      const { bytes } = things.get(id);
      const text = atob(base64);
      for (let i = 0; i < text.length; i++) bytes[offset + i] = text.charCodeAt(i);
    },

    read({ id, offset, count }) {
      const mostArguments = 8192;
      const bytes = things.get(id).bytes.subarray(offset, offset + count);
      let text = '';
      for (let at = 0; at < count; at += mostArguments)
        text += String.fromCharCode.apply(null, bytes.subarray(at, at + mostArguments));
      return btoa(text);
    },

    // Gives the timer's reading in seconds, or null.
    async submit({ commands, timed }) {
      const query = timed && timer ? gl.createQuery() : null;
      if (query) {
        gl.getParameter(timer.GPU_DISJOINT_EXT); // reading the flag clears it
        gl.beginQuery(timer.TIME_ELAPSED_EXT, query);
      }
      for (const command of commands) (command.program ? draw : copy)(command);
      if (query) gl.endQuery(timer.TIME_ELAPSED_EXT);
      await finish();
      const seconds = query ? await readTimer(query) : null;
      check('running a batch');
      return seconds;
    },
  };
})();
