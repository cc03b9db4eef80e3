// The cells in which two boards (layout.glsl) differ, as a board.

#include "layout.glsl"

uniform usampler2D board, other;

out uvec4 result;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    result = blockAt(board, texel) ^ blockAt(other, texel);
}
