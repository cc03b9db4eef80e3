// Make a shade map (shade.glsl) from the map one level finer, which covers the same cells.

#include "shade.glsl"

uniform ivec2 size;  // of the board, in cells
uniform int level;
uniform ivec2 first, squares;
uniform sampler2D fineMap;
uniform ivec2 fineFirst, fineSquares, fineCount;

out vec4 result;

void main() {
    ivec2 square = squareAt(ivec2(gl_FragCoord.xy), first, squares);
    int side = 1 << (level - 1);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 fine = 2 * square + ivec2(i & 1, i >> 1);
        // At the board's edge a square may be cut short, or be missing.
        vec2 extent = vec2(clamp(size - fine * side, 0, side));
        ivec2 texel = min(ivec2(texelAt(vec2(fine), fineFirst, fineSquares)), fineCount - 1);
        vec3 shades = texelFetch(fineMap, texel, 0).rgb;
        sum += extent.x * extent.y * vec4(densityOf(shades.r), densityOf(shades.g), shades.b * shades.b, 1.0);
    }
    sum /= sum.a;
    result = vec4(shadeOf(sum.r), shadeOf(sum.g), sqrt(sum.b), 1.0);
}
