// Mark whether a board (layout.glsl) has a live cell in its first or last row or column.
//
// Out: 1 at x if texel x of one of the four edges has such a cell. Otherwise nothing, so marks add up.

#include "layout.glsl"

uniform usampler2D board;
uniform ivec2 size;  // in cells

out vec4 result;

uvec4 onEdge(ivec2 texel) {
    texel = min(texel, textureSize(board, 0) - 1);
    return blockAt(board, texel) & ~blockMask(1 - texel * BLOCK, max(size - 1, 1) - texel * BLOCK);
}

void main() {
    int along = int(gl_FragCoord.x);
    uvec4 cells = onEdge(ivec2(along, 0)) | onEdge(ivec2(along, size.y)) | onEdge(ivec2(0, along)) | onEdge(ivec2(size.x, along));
    if (cells == uvec4(0u)) discard;
    result = vec4(1.0);
}
