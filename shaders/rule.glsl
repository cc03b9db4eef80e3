// The next state of a row of 32 cells, one to a bit.
//
// BIRTH and SURVIVAL have bit n set if n neighbours give a live cell.

// A row's cells, and for each the number alive beside it (0 to 2) and with it (0 to 3) as (ones, twos).
struct Row {
    uint cells;
    uvec2 beside;
    uvec2 across;
};

Row sumRow(uint cells) {
    uint left = cells << 1u, right = cells >> 1u;
    uvec2 beside = uvec2(left ^ right, left & right);
    return Row(cells, beside, uvec2(beside.x ^ cells, beside.y | (beside.x & cells)));
}

// Bit by bit: `yes` where `which` is set, else `no`. With a constant on either side it folds away.
uint choose(uint which, uint no, uint yes) {
    return no ^ (which & (no ^ yes));
}

#define FATE(cells, n) choose(cells, 0u - uint((BIRTH >> (n)) & 1), 0u - uint((SURVIVAL >> (n)) & 1))
#define FATES(cells, ones, n) choose(ones, FATE(cells, n), FATE(cells, n + 1))

uint nextRow(Row above, Row row, Row below) {
    // neighbours = ones + 2 * (carry + row.beside.y + above.across.y + below.across.y)
    uint partial = above.across.x ^ below.across.x;
    uint ones = partial ^ row.beside.x;
    uint carry = (above.across.x & below.across.x) | (partial & row.beside.x);
    uint a = carry, b = row.beside.y, c = above.across.y, d = below.across.y;
#if BIRTH == 8 && SURVIVAL == 12
    // Life: two or three neighbours means that exactly one of a, b, c and d is set.
    return (ones | row.cells) & (((a | b) | (c & d)) ^ ((a & b) | (c | d)));
#else
    uint twos = (a ^ b) ^ (c ^ d);
    uint fours = ((a & b) ^ (c & d)) | ((a ^ b) & (c ^ d));
    uint eight = (a & b) & (c & d);
    uint low = choose(twos, FATES(row.cells, ones, 0), FATES(row.cells, ones, 2));
    uint high = choose(twos, FATES(row.cells, ones, 4), FATES(row.cells, ones, 6));
    // Eight neighbours look like none in the lower three bits.
    return choose(fours, low, high) ^ (eight & (FATE(row.cells, 0) ^ FATE(row.cells, 8)));
#endif
}
