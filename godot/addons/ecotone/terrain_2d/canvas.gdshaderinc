// What the shaders of EcotoneTerrain2D share.
#ifndef ECOTONE_CANVAS_INCLUDED
#define ECOTONE_CANVAS_INCLUDED

#include "../terrain/shaders/common.gdshaderinc"

// The viewport uses HDR, and so takes linear colours.
uniform bool ecotone_linear_canvas;

// An sRGB colour as COLOR takes it.
vec3 ecotone_canvas_color(vec3 color) {
	return ecotone_linear_canvas ? ecotone_output(color) : color;
}

#endif
