// Copy a board (layout.glsl): the least that any pass can cost. Only the benchmark uses it.

#include "layout.glsl"

uniform usampler2D board;

out uvec4 result;

void main() {
    result = blockAt(board, ivec2(gl_FragCoord.xy));
}
