// copy.frag as a compute shader, for cards that have far more compute units than graphics units.

#include "layout.glsl"

layout(local_size_x = 256) in;

uniform usampler2D board;

layout(rgba32ui) writeonly uniform uimage2D result;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    imageStore(result, texel, blockAt(board, texel));
}
