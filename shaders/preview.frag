// Cells, such as those of the brush, as a translucent preview, to be blended over the board.
//
// In: `cells`, whose red channel has a texel for each square of them.

uniform sampler2D cells;
uniform float screenHeight;
uniform vec2 corner;  // in pixels from the top left
uniform float side;   // of a texel, in pixels
uniform vec4 colour;

out vec4 result;

void main() {
    vec2 texel = (vec2(gl_FragCoord.x, screenHeight - gl_FragCoord.y) - corner) / side;
    // As in board.frag, filter only over the one pixel that an edge crosses.
    vec2 edge = round(texel);
    vec2 sharp = side > 1.0 ? edge + clamp((texel - edge) * side, -0.5, 0.5) : texel;
    float alive = texture(cells, (sharp + 1.0) / vec2(textureSize(cells, 0))).r;
    result = vec4(colour.rgb, colour.a * alive);
}
