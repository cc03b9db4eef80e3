// The brush as a translucent preview, to be blended over the board.
//
// In: `cells`, whose red channel has a texel for each square of the brush.

uniform sampler2D cells;
uniform float screenHeight;
uniform vec2 corner;  // of the brush, in pixels from the top left
uniform float side;   // of a texel, in pixels
uniform vec3 colour;

out vec4 result;

void main() {
    vec2 texel = (vec2(gl_FragCoord.x, screenHeight - gl_FragCoord.y) - corner) / side;
    // As in board.frag, filter only over the one pixel that an edge crosses.
    vec2 edge = round(texel);
    vec2 sharp = side > 1.0 ? edge + clamp((texel - edge) * side, -0.5, 0.5) : texel;
    float alive = texture(cells, (sharp + 1.0) / vec2(textureSize(cells, 0))).r;
    result = vec4(colour, 0.65 * alive);
}
