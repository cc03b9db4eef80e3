// One point, of size TILE, on each tile of a list (tiles.glsl).
//
// Two triangles would shade the fragments along their diagonal twice.

#include "tiles.glsl"

uniform vec2 viewport;  // in texels

void main() {
    vec2 middle = vec2(tileAt(ivec2(gl_VertexID % LIST_WIDTH, gl_VertexID / LIST_WIDTH)) + TILE / 2);
    gl_Position = vec4(2.0 * middle / viewport - 1.0, 0.0, 1.0);
}
