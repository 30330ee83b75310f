vec2 square(vec2 z) {
    return vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y);
}

void main() {
    vec2 z = 3.0 * (texcoords - 0.5);
    float glow = 0.0;
    for (int i = 0; i < 16 && dot(z, z) < 64.0; i++) {
        z = square(z) + vec2(-0.8, 0.156);
        glow += exp(-dot(z, z));
    }
    gl_FragColor = vec4(glow * vec3(0.09, 0.05, 0.02), 1.0);
}
