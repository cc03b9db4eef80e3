// A list of tiles, which are squares of TILE by TILE texels; gol_gpu/engines/gpu/tiles.py is the counterpart.
// Entry i is at (i % LIST_WIDTH, i / LIST_WIDTH), and holds y << 16 | x.

const int TILE = 8;
const int LIST_WIDTH = 256;

uniform usampler2D tiles;

// The first texel of a tile.
ivec2 tileAt(ivec2 entry) {
    uint place = texelFetch(tiles, entry, 0).r;
    return TILE * ivec2(place & 0xFFFFu, place >> 16u);
}
