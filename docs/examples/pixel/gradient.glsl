gl_FragColor = vec4(texcoords, 0, 1);
