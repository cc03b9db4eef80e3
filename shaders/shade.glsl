// A shade map is an RGBA8 picture of part of a board, one texel for each square of 2^level cells a side:
//   r  the shade of the live cells      g  the shade of the cells that just changed
//   b  heat, which time lowers and any change but blinking raises
// Texel (i, j) holds square (first + (i, j) - 1) modulo the squares on the board, so there is a border
// of one texel for filtering. gol_gpu/engines/shade_map.py is the counterpart.

// Any live cell at all gives this much, so a lone glider shows from any distance.
const float FAINTEST = 0.3;

float shadeOf(float density) {
    return density > 0.0 ? mix(FAINTEST, 1.0, sqrt(density)) : 0.0;
}

float densityOf(float shade) {
    float root = max(shade - FAINTEST, 1e-3) / (1.0 - FAINTEST);
    return shade > 0.0 ? root * root : 0.0;
}

// The square that a texel of a map stands for.
ivec2 squareAt(ivec2 texel, ivec2 first, ivec2 squares) {
    ivec2 square = first + texel - 1;
    square += squares * ivec2(lessThan(square, ivec2(0)));
    // Twice, since a map of the whole board has a border on both sides.
    square -= squares * ivec2(greaterThanEqual(square, squares));
    return square - squares * ivec2(greaterThanEqual(square, squares));
}

// The reverse: where a point, in squares, lies in a map, in texels.
vec2 texelAt(vec2 square, ivec2 first, ivec2 squares) {
    vec2 along = square - vec2(first);
    return along + vec2(squares) * vec2(lessThan(along, vec2(0.0))) + 1.0;
}
