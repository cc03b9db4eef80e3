// Advance one block of a torus by GENERATIONS (1 to 8), all in registers.
//
// In:  the board (layout.glsl).   Out: the block at this fragment, GENERATIONS later.
//
// The fragment loads its block with a margin: rows of 32 bits that hold 8 cells to the left, the
// block's 16 and 8 to the right. Each generation spoils one more cell of the margin on every side.
//
// Without SEAM, the margin is taken from the eight texels around. That is wrong beside an edge that
// cuts through a block; there SEAM gathers the margin cell by cell, modulo the board's size.

#include "layout.glsl"
#include "rule.glsl"

uniform usampler2D board;
uniform ivec2 size;  // in cells

out uvec4 result;

const int MARGIN = 8;
const int ROWS = BLOCK.y + 2 * MARGIN;

uint rows[ROWS];

#if SEAM

void load(ivec2 texel) {
    // Adding whole boards keeps the operands of % positive; GLSL leaves it undefined otherwise.
    ivec2 start = (texel * BLOCK - MARGIN + size * MARGIN) % size;
    for (int i = 0; i < ROWS; i++) rows[i] = 0u;
    // Each round adds the columns up to the end of a block or of the board.
    for (int filled = 0, x = start.x; filled < 32;) {
        int y = start.y;
        for (int i = 0; i < ROWS; i++) {
            uint row = rowOf(texelFetch(board, ivec2(x >> 4, y >> 3), 0), y & 7);
            rows[i] |= (row >> uint(x & 15)) << uint(filled);
            y = y + 1 == size.y ? 0 : y + 1;
        }
        int taken = min(BLOCK.x - (x & 15), size.x - x);
        filled += taken;
        x = x + taken == size.x ? 0 : x + taken;
    }
}

#else

void load(ivec2 texel) {
    ivec2 last = textureSize(board, 0) - 1;
    int left = texel.x == 0 ? last.x : texel.x - 1, right = texel.x == last.x ? 0 : texel.x + 1;
    ivec3 ys = ivec3(texel.y == 0 ? last.y : texel.y - 1, texel.y, texel.y == last.y ? 0 : texel.y + 1);
    for (int j = 0; j < 3; j++) {
        uvec4 l = texelFetch(board, ivec2(left, ys[j]), 0);
        uvec4 m = texelFetch(board, ivec2(texel.x, ys[j]), 0);
        uvec4 r = texelFetch(board, ivec2(right, ys[j]), 0);
        for (int i = 0; i < BLOCK.y; i++) {
            rows[j * BLOCK.y + i] = (rowOf(l, i) >> 8u) | (rowOf(m, i) << 8u) | (rowOf(r, i) << 24u);
        }
    }
}

#endif

// One generation. Once it is unrolled, the compiler drops the rows that cannot reach the block.
void advance() {
    Row above = sumRow(0u), row = sumRow(rows[0]);
    for (int i = 0; i < ROWS; i++) {
        Row below = sumRow(rows[min(i + 1, ROWS - 1)]);
        rows[i] = nextRow(above, row, below);
        above = row;
        row = below;
    }
}

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy);
    load(texel);
    // Written out, because compilers will not unroll a loop with so large a body.
    advance();
    if (GENERATIONS > 1) advance();
    if (GENERATIONS > 2) advance();
    if (GENERATIONS > 3) advance();
    if (GENERATIONS > 4) advance();
    if (GENERATIONS > 5) advance();
    if (GENERATIONS > 6) advance();
    if (GENERATIONS > 7) advance();
    result = blockOf(
        uvec4(rows[MARGIN], rows[MARGIN + 1], rows[MARGIN + 2], rows[MARGIN + 3]) >> 8u,
        uvec4(rows[MARGIN + 4], rows[MARGIN + 5], rows[MARGIN + 6], rows[MARGIN + 7]) >> 8u
    );
#if SEAM
    result &= blockMask(ivec2(0), size - texel * BLOCK);
#endif
}
