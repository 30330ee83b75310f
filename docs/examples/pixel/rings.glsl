vec2 p = 2 * texcoords - 1;
float ring = step(0.5, fract(6 * length(p) + 0.01));
gl_FragColor = vec4(ring * texcoords, 1 - ring, 1);
