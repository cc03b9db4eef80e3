// Sum squares of SPAN by SPAN texels.
//
// In:  with FROM_BOARD, a board (layout.glsl); without, an earlier tally.
// Out: r, the number of live cells; with FINGERPRINT also g and b, two sums that change with any cell.

#include "layout.glsl"
#include "hash.glsl"

uniform usampler2D source;

out uvec4 result;

uint digest(uvec4 block, ivec2 texel, uint salt) {
    uint h = scramble(uint(texel.y) * 0x10000u + uint(texel.x) + salt);
    return scramble(scramble(scramble(scramble(h ^ block.x) + block.y) ^ block.z) + block.w);
}

void main() {
    ivec2 first = ivec2(gl_FragCoord.xy) * SPAN;
    ivec2 last = min(first + SPAN, textureSize(source, 0));
    result = uvec4(0u);
    for (int y = first.y; y < last.y; y++) {
        for (int x = first.x; x < last.x; x++) {
            uvec4 texel = texelFetch(source, ivec2(x, y), 0);
#if FROM_BOARD
            result.r += countCells(texel);
#if FINGERPRINT
            result.gb += uvec2(digest(texel, ivec2(x, y), 1u), digest(texel.wzyx, ivec2(x, y), 0x9E3779B9u));
#endif
#else
            result += texel;
#endif
        }
    }
}
