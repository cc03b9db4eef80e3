// Sum up each tile of a list (tiles.glsl) of a board (layout.glsl).
//
// Out: r, the number of live cells; with FINGERPRINT g and b, two sums that change with any cell and are 0
//      for none; with COMPARE a, which is 0 if the other board has the same cells.

#include "layout.glsl"
#include "hash.glsl"
#include "tiles.glsl"

uniform usampler2D board, other;
uniform int count;  // of the list

out uvec4 result;

uint digest(uvec4 block, ivec2 texel, uint salt) {
    uint h = scramble(uint(texel.y) * 0x10000u + uint(texel.x) + salt);
    return scramble(scramble(scramble(scramble(h ^ block.x) + block.y) ^ block.z) + block.w);
}

void main() {
    ivec2 entry = ivec2(gl_FragCoord.xy), first = tileAt(entry);
    ivec2 last = min(first + TILE, textureSize(board, 0));
    result = uvec4(0u);
    if (entry.y * LIST_WIDTH + entry.x >= count) return;
    for (int y = first.y; y < last.y; y++) {
        for (int x = first.x; x < last.x; x++) {
            ivec2 texel = ivec2(x, y);
            uvec4 block = blockAt(board, texel);
            result.r += countCells(block);
#if FINGERPRINT
            if (block != uvec4(0u)) result.gb += uvec2(digest(block, texel, 1u), digest(block.wzyx, texel, 0x9E3779B9u));
#endif
#if COMPARE
            result.a |= uint(block != blockAt(other, texel));
#endif
        }
    }
}
