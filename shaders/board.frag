// Draw the board from shade maps (shade.glsl).
//
// NEAR: a cell is a pixel or larger, and the fine map has a texel for each.
// Otherwise two maps are filtered and blended, so that no level of detail ever pops in.
//
// MARKS: only the live cells, to be blended over another board.
//
// Positions arrive relative to a map's first square, so they stay small anywhere on a huge board.
// Out: the pixel's colour. This is where y is flipped: the board's y grows downward.

uniform vec2 screen;  // in pixels
uniform float scale;  // pixels a cell
uniform vec2 size;    // of the board, in cells

// For each map: xy, the cell at the screen's top left, and zw, the seam, both from its first square.
uniform sampler2D fineMap, coarseMap;
uniform vec4 fineView, coarseView;
// xy, the cells by which the last square is cut short; z, the side of a square in cells.
uniform vec3 fineSquare, coarseSquare;
uniform float blend;  // 0 fine, 1 coarse

// With TINT: the colours of structures, laid out as the fine map and premultiplied, and their strength.
uniform sampler2D tintMap;
uniform float tint;

uniform vec2 seamPixel;   // where the nearest seams are
uniform vec2 homePixel;   // the middle of the one copy of the torus that is drawn at full strength
uniform float copies;     // the strength of the other copies
uniform float seamInk;    // the strength of the seam's mark
uniform float lineWidth;  // in pixels
uniform float detail;     // 0 to 1, as cells grow large enough for gaps, corners and a grid
uniform vec2 glow;        // the direction of the background's gradient

uniform vec3 backgroundA, backgroundB, gridColour, seamColour, cellColour, hazeColour;
uniform vec3 birthColour, deathColour, trailColour, hotColour;

out vec4 result;

vec2 mapTexel(vec2 pixel, vec4 view, vec3 square) {
    vec2 cell = mod(view.xy + pixel / scale, size);
    return (cell + step(view.zw, cell) * square.xy) / square.z + 1.0;
}

vec3 lookUp(sampler2D map, vec2 texel) {
    return texture(map, texel / vec2(textureSize(map, 0))).rgb;
}

// How much of a pixel is covered by a line this many pixels away.
float line(vec2 away) {
    return clamp(lineWidth / 2.0 + 0.5 - min(abs(away.x), abs(away.y)), 0.0, 1.0);
}

void main() {
    vec2 pixel = vec2(gl_FragCoord.x, screen.y - gl_FragCoord.y);
    vec3 background = mix(backgroundA, backgroundB, 0.5 + dot(pixel / screen - 0.5, glow));
    vec2 texel = mapTexel(pixel, fineView, fineSquare);
#if NEAR
    // Filter only over the one pixel that an edge between two cells crosses.
    vec2 edge = round(texel), fromEdge = (texel - edge) * scale;
    texel = edge + clamp(fromEdge, -0.5, 0.5);
    vec3 shades = lookUp(fineMap, texel);
    background = mix(background, gridColour, detail * line(fromEdge));
    // A cell is a square with rounded corners, a little smaller than its place.
    float radius = 0.16 * scale, gap = 0.03 * scale + 0.5 * lineWidth;
    float outside = length(max(radius + gap - abs(fromEdge), 0.0)) - radius;
    float cover = mix(1.0, clamp(0.5 - outside, 0.0, 1.0), detail);
#else
    vec3 shades = mix(lookUp(fineMap, texel), lookUp(coarseMap, mapTexel(pixel, coarseView, coarseSquare)), blend);
    float cover = 1.0;
#endif

    vec2 period = size * scale;
    cover *= mix(copies, 1.0, float(all(lessThanEqual(abs(pixel - homePixel), period / 2.0))));
#if MARKS
    result = vec4(hotColour, 0.8 * cover * sqrt(shades.r));
    return;
#endif

    vec3 live = mix(hazeColour, cellColour, shades.r * shades.r);
    vec3 colour = background;
#if HEAT
    // Births and deaths can be told apart only while single cells can.
    float single = clamp(scale - 1.0, 0.0, 1.0);
    vec3 flame = mix(mix(trailColour, deathColour, smoothstep(0.15, 0.6, shades.b)), hotColour, smoothstep(0.55, 1.0, shades.b));
    colour = mix(colour, mix(flame, trailColour, single), shades.b * mix(1.0, 0.6 * shades.b, single));
    colour = mix(colour, deathColour, 0.55 * shades.g * single);
    live = mix(mix(mix(hazeColour, live, 0.5), flame, min(1.0, 2.0 * shades.b)), mix(live, birthColour, shades.g), single);
#endif
#if TINT
    vec4 named = texture(tintMap, texel / vec2(textureSize(tintMap, 0)));
    live = mix(live, named.rgb / max(named.a, 1e-3), tint * min(1.0, 1.01 * named.a / max(shades.r, 1e-3)));
#endif
    colour = mix(colour, live, shades.r);

    colour = mix(background, colour, cover);
    vec2 fromSeam = pixel - seamPixel;
    result = vec4(mix(colour, seamColour, seamInk * line(fromSeam - period * round(fromSeam / period))), 1.0);
}
